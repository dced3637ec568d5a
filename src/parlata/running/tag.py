"""Tagging files."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from parlata.errors import InputError
from parlata.formats.conllu import parse
from parlata.formats.files import Input
from parlata.formats.readers.table import ReadOptions, Table
from parlata.formats.retagged import given_tokens, rewrite
from parlata.formats.tagged import Source, TextLayout, get_writer
from parlata.running.job import Job
from parlata.running.metadata import Keeper
from parlata.running.passages import Passage, PassageReader, Sentences, batched, input_format
from parlata.tagging.batch import TokenTable
from parlata.tagging.tagger import Tagger


class Options(NamedTuple):
    """The options of `parlata tag` that shape its output."""

    origins: bool = False
    keep: Sequence[str] | None = None  # the metadata to write, if not all
    plain_csv: bool = False
    layout: TextLayout | None = None


def tag_job(tagger: Tagger, form: str, reading: ReadOptions, options: Options | None = None, alone: bool = True) -> Job:
    """`alone`: the output comes from one file."""
    options = options or Options()
    writer = get_writer(form, tagger.explain, options.plain_csv, options.layout)
    work = partial(tag_batch, tagger, writer.encode, reading.format == "lines", options.origins, form == "conllu")
    return Job(partial(_read, reading, options.keep, alone, form == "xml"), work, writer.write, reading.encoding)


def typed_batches(texts: list[str], reading: ReadOptions) -> Iterator[list[Passage]]:
    """The batches for texts given with -t, which are read like the rows of a table."""
    return batched(
        PassageReader(ReadOptions(format=reading.format), Keeper(()), True).cells(Table.of_texts("-t", texts))
    )


def _read(
    reading: ReadOptions, keep: Sequence[str] | None, alone: bool, keep_markup: bool, sources: Iterable[Input]
) -> Iterator[list[Passage] | Sentences]:
    reader = PassageReader(reading, Keeper(keep), alone, keep_markup)
    batches = batched(item for source in sources for item in reader.read(source, input_format(source, reading)))
    yield next(batches, [])  # at least one, so that the output gets its header
    yield from batches
    if missing := reader.keep.missing():
        raise InputError(f"The input has no column or attribute {missing[0]!r} to keep: check the name")


def tag_batch(
    tagger: Tagger,
    encode: Callable[[TokenTable, Sequence[Source]], Any],
    lines: bool,
    origins: bool,
    rewrites: bool,
    work: list[Passage] | Sentences,
) -> Any:
    """With `rewrites`, CoNLL-U comes back as it was given, with new tags."""
    if isinstance(work, Sentences):
        sentences = [parse(block, work.name) for block in work.blocks]
        batch, sources = tagger.tag_given(list(map(given_tokens, sentences))), work.sources
    else:
        batch, sources = _tag_passages(tagger, work, lines), [passage.source for passage in work]
    if origins:
        batch.tokens["origin"] = batch.tokens.get("region", np.empty(len(batch.tokens["form"]), object))
    if isinstance(work, Sentences) and work.is_conllu and rewrites:
        return rewrite(work.blocks, sentences, batch)
    return encode(batch, sources)


def _tag_passages(tagger: Tagger, passages: list[Passage], lines: bool) -> TokenTable:
    try:
        return tagger.tag_texts([passage.text for passage in passages], lines)
    except InputError as error:
        if len(passages) == 1:
            place = f"{passages[0].source.file}, in the text that starts on line {passages[0].line}"
            raise InputError(f"{place}: {error}") from error
        for passage in passages:  # to say where the refusal comes from
            _tag_passages(tagger, [passage], lines)
        raise
