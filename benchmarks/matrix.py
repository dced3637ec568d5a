"""Parlata's own speed: each option against the default, through Python, the command and HTTP.

Text, MB      the texts alone, whatever their format adds
Command       CPU time with --jobs 1, start-up included: MB/s of the large input, and ms for a run on one sentence
Memory        the command's largest resident size
Python, MB/s  CPU time of `pipe` in a fresh process. It reads each guess's evidence, and makes no document's words
HTTP, MB/s    by the clock: one client sends a fresh server 100,000 characters a request, over loopback
ms            for Python and HTTP, the median over 99 short sentences, one at a time, after the long run

The xlsx rows are mostly the time of XlsxWriter and openpyxl.
"""

import shlex
from collections.abc import Iterator
from typing import Any, NamedTuple

import documents
import server
from harness import PARLATA, Inputs, print_table, run, work

# The most text for what holds its input in memory, has a limit of its own, or takes many bytes for each byte of text.
SMALL_MB = 4
TREEBANK_MB = 2  # about 400,000 words
KINDS = {"tag": "prose", "normalize": "prose", "locate": "posts"}
Row = list[str | float]


class Case(NamedTuple):
    flags: str = ""  # of the command
    options: dict[str, Any] | None = None  # of Python and the API, where they have the same
    form: str = "txt"  # of the input
    small: bool = False
    kind: str = ""  # of text, if not the job's usual one


TAG_FORMATS = [
    *(Case(f"--to {form}") for form in ("jsonl", "tsv", "csv", "parquet", "vertical", "xml", "text", "table")),
    Case("--to xlsx", small=True),
    Case(form="csv"),
    *(Case(form=form, small=True) for form in ("conllu", *documents.FORMATS)),
    Case("--to xml", form="xml", small=True),
]
CASES = {
    "tag": [
        Case(options={}),
        Case("--engine vest", {"engine": "vest"}),
        *(Case(f"--tagset {tagset}", {"tagset": tagset}) for tagset in ("eagles", "distrib", "vest")),
        Case("--from lines", {"lines": True}),
        Case("--explain", {"explain": True}, small=True),
        Case(options={}, small=True, kind="posts"),
        Case("--parse", {"parse": True}, small=True),
        Case("--no-dialect"),
        Case("--origin"),
        *TAG_FORMATS,
    ],
    "normalize": [Case(options={}), Case(options={}, small=True, kind="posts"), Case(form="csv")],
    "locate": [
        Case(options={}),
        Case("--always", {"always": True}),
        Case("--explain"),
        Case("--by author", form="csv"),
        *(Case(f"--to {form}") for form in ("csv", "tsv", "parquet", "geojson", "geolingit-a")),
        *(Case(f"--to {form}", small=True) for form in ("xlsx", "table")),
        *(Case(form=form) for form in ("csv", "tsv", "jsonl", "parquet")),
        *(Case(form=form, small=True) for form in ("json", "xlsx", "geojson", "conllu")),
        Case("--from whatsapp", form="chat.txt"),
    ],
}
# The label of each group of layers, its job and options, and the layers, of which the first is the yardstick.
LAYERS = [
    ("tag", "tag", {}, ["pipe", "pipe, making words", "pandas", "Polars", "Arrow", "spaCy", "spaCy's tokeniser alone"]),
    ("locate", "locate", {}, ["pipe", "pandas", "Polars", "Arrow"]),
    ("locate, no evidence", "locate", {"evidence": False}, ["pipe", "pandas", "Polars", "Arrow", "scikit-learn"]),
]
_LOCATED, _TAGGED = ("posts", "located.csv", SMALL_MB), ("prose", "conllu", TREEBANK_MB)
# The other commands, with the kind, format and largest size of their input. OUT stands for a new name.
COMMANDS = [
    ("analyze portamelo", None),
    ("map --word daje -o OUT.png", None),
    *((f"map -o OUT.{form}", _LOCATED) for form in ("html", "png", "svg")),
    ("evaluate locator", _LOCATED),
    ("train locator -o OUT", _LOCATED),
    ("evaluate tagger", _TAGGED),
    ("train tagger --engine vest -o OUT", _TAGGED),
]
SEARCHES = [
    "count WORDS",
    "count WORDS --against WORDS",
    "concordance andare WORDS",
    "concordance essere WORDS",
    "concordance 'andare a DET? NOUN' WORDS",
    "concordance andare WORDS --collocates",
]


def print_options(job: str, inputs: Inputs) -> None:
    large = ["Text, MB", "Command, MB/s", "Memory, MB", "Python, MB/s", "HTTP, MB/s"]
    header = ["Options", *large, "Command, ms", "Python, ms", "HTTP, ms"]
    print_table(header, (_option_row(job, case, inputs) for case in CASES[job]))


def _option_row(job: str, case: Case, inputs: Inputs) -> Row:
    kind, size = case.kind or KINDS[job], min(inputs.size, SMALL_MB) if case.small else inputs.size
    path, command = inputs.file(kind, case.form, size), [*PARLATA, job, "--jobs", 1, *case.flags.split()]
    short, large = run([*command, inputs.file(kind, case.form, 0)]), run([*command, path])
    rates: Row = ["", ""]
    latencies: Row = ["", ""]
    if case.options is not None:
        python = work("time_layer", job, case.options, kind, path).output
        http_ms, http_seconds = server.time_api(job, kind, path, **case.options)
        rates, latencies = [size / python["seconds"], size / http_seconds], [python["ms"], http_ms]
    words = [*([f"--from {case.form}"] if not case.form.endswith("txt") else []), *([case.flags] if case.flags else [])]
    label = f"`{' '.join(words)}`" if words else "none, on dialect" if case.kind else "none"
    return [label, f"{size:g}", size / large.cpu_seconds, large.peak_mb, *rates, 1000 * short.cpu_seconds, *latencies]


def print_formats(inputs: Inputs) -> None:
    """Each is timed between two runs from plain text to CoNLL-U, since a shared machine's speed drifts."""
    size = min(inputs.size, SMALL_MB)

    def seconds(case: Case) -> float:
        return run(
            [*PARLATA, "tag", "--jobs", 1, *case.flags.split(), inputs.file("prose", case.form, size)]
        ).cpu_seconds

    def rows() -> Iterator[Row]:
        after = seconds(Case())
        for case in TAG_FORMATS:
            before, own, after = after, seconds(case), seconds(Case())
            yield [case.form, case.flags.removeprefix("--to ") or "conllu", f"{(before + after) / 2 / own:.0%}"]

    print_table(["From", "To", "Share of the speed from txt to conllu"], rows())


def print_searches(inputs: Inputs) -> None:
    import pyarrow.parquet as pq

    path = inputs.file("prose", "words.parquet", inputs.size)
    words = pq.read_metadata(path).num_rows

    def row(command: str) -> Row:
        done = run([*PARLATA, *shlex.split(command.replace("WORDS", shlex.quote(str(path))))])
        return [f"`{command}`", words, done.seconds, done.peak_mb]

    print_table(["Command", "Words", "Seconds", "Memory, MB"], map(row, SEARCHES))


def print_uploads(inputs: Inputs) -> None:
    size, forms = min(inputs.size, SMALL_MB), ("csv", "tsv", "jsonl", "parquet", "geojson", "xlsx")
    with server.serving() as address:

        def row(form: str) -> Row:
            short, large = (server.upload(address, inputs.file("posts", form, mb), form) for mb in (0, size))
            return [form, f"{size:g}", size / large, 1000 * short]

        print_table(["Upload and download", "Text, MB", "MB/s", "One row, ms"], map(row, forms))


def print_layers(inputs: Inputs) -> None:
    print_table(["Job", "Through", "MB/s", "Share of `pipe`", "One text, ms"], _layer_rows(inputs))


def _layer_rows(inputs: Inputs) -> Iterator[Row]:
    size = min(inputs.size, SMALL_MB)
    for label, job, options, layers in LAYERS:
        seconds, path = [], inputs.file(KINDS[job], "txt", size)
        for layer in layers:
            times = work("time_layer", job, options | {"through": layer}, KINDS[job], path).output
            seconds.append(times["seconds"])
            yield [label, layer, size / seconds[-1], f"{seconds[0] / seconds[-1]:.0%}", times["ms"]]


def print_commands(inputs: Inputs) -> None:
    def row(number: int, command: str, data: tuple[str, str, float] | None) -> Row:
        size = min(inputs.size, data[2]) if data else 0
        words = [word.replace("OUT", str(inputs.folder / f"out-{number}")) for word in command.split()]
        done = run([*PARLATA, *words, *([inputs.file(*data[:2], size)] if data else [])])
        return [f"`{command}`", f"{size:g}" if data else "", done.cpu_seconds, done.peak_mb]

    print_table(
        ["Command", "Text, MB", "CPU seconds", "Memory, MB"], (row(n, *case) for n, case in enumerate(COMMANDS))
    )


def print_shapes(inputs: Inputs) -> None:
    def row(job: str, kind: str, size: float) -> Row:
        done = run([*PARLATA, job, "--jobs", 1, inputs.file(kind, "txt", size)])
        return [f"`{job}`", kind.replace("-", " "), f"{size:g}", size / done.cpu_seconds, done.peak_mb]

    size = inputs.size
    cases = [
        ("tag", "no-line-breaks", size),
        ("tag", "no-punctuation", size),
        ("tag", "distinct-words", min(size, SMALL_MB)),
    ]
    cases += [("locate", kind, size) for kind in ("prose", "no-punctuation", "distinct-words")]
    print_table(["Command", "Input", "Text, MB", "MB/s", "Memory, MB"], (row(*case) for case in cases))


def print_cores(inputs: Inputs) -> None:
    def row(job: str) -> Row:
        path = inputs.file(KINDS[job], "txt", inputs.size)
        one, two = (run([*PARLATA, job, "--jobs", jobs, path]) for jobs in (1, 2))
        same = "identical" if one.output == two.output else "DIFFERENT"
        return [f"`{job}`", f"{inputs.size:g}", one.seconds, two.seconds, one.seconds / two.seconds, same]

    print_table(
        ["Command", "Text, MB", "One job, s", "Two jobs, s", "Times faster", "Output"], map(row, ("tag", "locate"))
    )
