"""Self-contained HTML pages. They hold no script and fetch nothing."""

from html import escape
from pathlib import Path

from parlata.formats.files import atomic_output

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def write_page(title: str, body: str, path: Path) -> None:
    """Write a page from a plain title and a body of HTML."""
    style = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
    page = f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{escape(title)}</title>
<style>{style}</style>
<h1>{escape(title)}</h1>
{body}
</html>
"""
    with atomic_output(path) as file:
        file.write(page.encode(errors="replace"))
