"""A sentence's tree as SVG: its words in a row, under arcs from each head to its dependents."""

from collections.abc import Sequence
from html import escape
from itertools import accumulate

_LETTER, _MARGIN, _LEVEL, _LEAST_WIDTH = 7.5, 16, 20, 56  # pixels


def tree_svg(forms: Sequence[str], heads: Sequence[int], relations: Sequence[str]) -> str:
    """A head is a word's number from 1, or 0 for the root."""
    widths = [max(_LEAST_WIDTH, len(form) * _LETTER + _MARGIN) for form in forms]
    centres = [stop - width / 2 for stop, width in zip(accumulate(widths), widths, strict=True)]
    levels = _levels(heads)
    base = (max(levels) + 1) * _LEVEL
    lines, texts = [], []
    for form, head, relation, level, x in zip(forms, heads, relations, levels, centres, strict=True):
        start, top = centres[head - 1] if head else x, base - level * _LEVEL
        start += 5 * ((x > start) - (x < start))  # so that arcs leave a word beside the one that reaches it
        lines.append(f"M{start} {base if head else top}V{top}H{x}V{base}m-3 -5l3 5l3 -5")
        texts.append(f'<text x="{(start + x) / 2}" y="{top - 4}" font-size="10" opacity=".75">{_text(relation)}</text>')
        texts.append(f'<text x="{x}" y="{base + 16}">{_text(form)}</text>')
    size = f'width="{sum(widths)}" height="{base + 24}"'
    look = 'font-family="sans-serif" font-size="13" text-anchor="middle" fill="currentColor"'
    arcs = f'<path d="{"".join(lines)}" fill="none" stroke="currentColor" opacity=".6"/>'
    return f'<svg xmlns="http://www.w3.org/2000/svg" role="img" {size} {look}>{arcs}{"".join(texts)}</svg>'


def _text(text: str) -> str:
    """XML cannot hold control characters."""
    return escape("".join(filter(str.isprintable, text)))


def _levels(heads: Sequence[int]) -> list[int]:
    """Each arc stands above the shorter ones that it spans, and the root's above all."""
    spans = [sorted((word, head - 1)) if head else [0, len(heads)] for word, head in enumerate(heads)]
    levels, heights = [0] * len(heads), [0] * len(heads)  # of each word's arc, and over the gap after each word
    for word in sorted(range(len(heads)), key=lambda word: spans[word][1] - spans[word][0]):
        start, stop = spans[word]
        levels[word] = max(heights[start:stop]) + 1
        heights[start:stop] = [levels[word]] * (stop - start)
    return levels
