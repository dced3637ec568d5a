"""Locating, normalising or tagging an upload, as the commands do, with reports for the page."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import redirect_stderr
from io import StringIO
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from parlata.formats.files import Input
from parlata.formats.readers.table import ReadOptions
from parlata.locating.guess import Guess
from parlata.locating.locator import Locator
from parlata.running.job import Job
from parlata.running.locate import Options, locate_job, unless_blank
from parlata.web.inspecting import SAMPLE_CHARACTERS
from parlata.web.wording import for_visitor
from parlata.web.worker import report

if TYPE_CHECKING:  # locating starts sooner without the tagger's modules
    from parlata.tagging.tagger import Tagger

SAMPLES = 5


class ReportingLocator(Locator):
    """Reports each batch's places, with the first texts that land in each, and how many answers were forced."""

    def pipe(self, texts: Iterable[str], always: bool = False) -> Iterator[Guess]:
        texts = list(texts)
        guesses = list(unless_blank(texts, super().pipe(texts, always)))
        counts = Counter(guess.place for guess in guesses)
        spots: dict[str, dict[str, Any]] = {}
        for text, guess in zip(texts, guesses, strict=True):
            if guess.place is None:
                continue
            if guess.place not in spots:
                where = {name: getattr(guess, name) for name in ("place", "variety", "latitude", "longitude")}
                spots[guess.place] = where | {"count": counts[guess.place], "texts": []}
            if len(samples := spots[guess.place]["texts"]) < SAMPLES:
                samples.append(text[:SAMPLE_CHARACTERS])
        forced = sum(guess.place is None for guess in super().pipe(texts)) - counts[None] if always else 0
        report(rows=len(texts), forced=forced, spots=list(spots.values()))
        return iter(guesses)


def locate(
    model: Path | None, form: str, always: bool, prefix: str, source: Input, reading: ReadOptions, result: BinaryIO
) -> None:
    locator = ReportingLocator.load(model) if model else ReportingLocator()
    _run(locate_job(locator, form, Options(reading, always, prefix), alone=True), source, result)


def normalize(tagger: "Tagger", form: str, prefix: str, source: Input, reading: ReadOptions, result: BinaryIO) -> None:
    from parlata.running.normalize import Options, normalize_job

    _run(normalize_job(tagger, form, Options(reading, prefix), alone=True), source, result)


def tag(tagger: "Tagger", form: str, source: Input, reading: ReadOptions, result: BinaryIO) -> None:
    from parlata.running.tag import tag_job

    _run(tag_job(tagger, form, reading), source, result)


def _run(job: Job, source: Input, result: BinaryIO) -> None:
    """Report the share of the file that has been read, and at the end the notes."""

    def parts() -> Iterator[Any]:
        size = source.path.stat().st_size or 1
        for batch in job.read([source]):
            yield job.work(batch)
            report(share=source.position / size)
        report(stage="writing")

    with redirect_stderr(StringIO()) as printed:
        job.write(parts(), result)
    notes = (for_visitor(line, source.name) for line in printed.getvalue().splitlines())
    # The others are about the sheets, the header and the column, which the page shows.
    report(notes=[note for note in notes if note["key"] in ("formulas", "longValues")])
