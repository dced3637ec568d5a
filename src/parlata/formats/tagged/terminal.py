"""A tagged batch as a table for people to read."""

from collections.abc import Iterator, Sequence

from parlata.formats.cells import escaped
from parlata.formats.tagged.source import Source
from parlata.tagging.batch import TokenTable
from parlata.tagging.document import Document, documents


def write_table(batch: TokenTable, _: Sequence[Source]) -> bytes:
    lines = (line for document in documents(batch) for line in _lines(document))
    return "".join(f"{escaped(line)}\n" for line in lines).encode()


def _lines(document: Document) -> Iterator[str]:
    tokens = zip(document.tokens, document.column("note"), document.column("origin"), strict=True)
    for sentence in document.sentences:
        has_norms, parsed = any(word.norm != word.form for word in sentence.words), bool(document.batch.trees)
        names = ("id", "form", "head", "deprel") if parsed else ("form",)
        rows = [(*names, "lemma", "upos", "xpos", "conf.", "feats", "norm" * has_norms)]
        below: dict[int, list[str]] = {}
        for _, (token, note, origin) in zip(sentence.tokens, tokens, strict=False):
            remarks = [] if token.words[0].standard else [token.words[0].nonstandard]
            remarks += [f"from {origin}"] if origin else []
            remarks += [f"{note.multiword}: {note.multiword_upos}"] if token.multiword else []
            remark = f"({', '.join(remarks)})" if remarks else ""
            rows += [
                (
                    *(str(getattr(w, name)) for name in names),
                    w.lemma,
                    w.upos,
                    w.xpos,
                    f"{w.confidence:.2f}",
                    w.feats,
                    f"{w.norm * (w.norm != w.form)} {remark}".strip(),
                )
                for w in token.words
            ]
            if token.reason:
                below[len(rows) - 1] = [f"why: {token.reason}", *note.listed()]
        widths = [min(30, max(map(len, column))) for column in zip(*rows, strict=True)]
        widths[-2] = max(len(row[-2]) for row in rows if row[-1] or row is rows[0])
        yield " ".join(sentence.text.split())
        for number, row in enumerate(rows):
            yield "  " + "  ".join(map(str.ljust, row, widths)).rstrip()
            yield from ("      " + line for line in below.get(number, ()))
        yield ""
