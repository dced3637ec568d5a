"""Small pieces of HTML, in which text stays text."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape


def table(header: Sequence[str], rows: Iterable[Sequence[str]], numeric: Sequence[int] = ()) -> str:
    """A table of plain texts. `numeric` lists the columns that are set to the right."""

    def line(cells: Sequence[str], tag: str) -> str:
        kinds = (" class=number" if column in numeric else "" for column in range(len(cells)))
        return "<tr>" + "".join(f"<{tag}{k}>{escape(cell)}</{tag}>" for cell, k in zip(cells, kinds, strict=True))

    return f"<div class=wide><table>{line(header, 'th')}{''.join(line(row, 'td') for row in rows)}</table></div>"


def notebook_box(tables: str, image: bytes = b"", kind: str = "png") -> str:
    """Tables beside a map. The class names keep MathJax from reading a text's dollar signs as a formula."""
    picture = f'<img alt="A map of Italy" width="420" src="data:image/{kind};base64,{b64encode(image).decode()}">'
    layout = "display: flex; flex-wrap: wrap; gap: 2em; align-items: start"
    return (
        f'<div class="tex2jax_ignore mathjax_ignore" style="{layout}"><div>{tables}</div>{picture * bool(image)}</div>'
    )
