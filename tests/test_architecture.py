"""Imports point one way."""

import ast
from pathlib import Path

import parlata

PACKAGE = Path(parlata.__file__).parent
# A part may import only itself and the parts on earlier lines.
LAYERS = [
    "errors caching collector devices markup progress ranges staging",
    "batching storage plots.outline",
    "text",
    "lexicon",
    "tagging locating",
    "formats",
    "running evaluation",
    "plots corpus",
    "training",
    "integrations web",
    "cli",
    "__init__ __main__",
]
LEVELS = {part: level for level, line in enumerate(LAYERS) for part in line.split()}


def part_of(path):
    return ".".join(path[:2]) if ".".join(path[:2]) in LEVELS else path[0]


def imported_parts(node):
    if isinstance(node, ast.Import | ast.ImportFrom):
        prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
        paths = [(prefix + alias.name).split(".") for alias in node.names]
        yield from (part_of(path[1:]) for path in paths if path[0] == "parlata")
    for child in ast.iter_child_nodes(node):
        yield from imported_parts(child)


def test_imports_point_one_way():
    upward = [
        f"{path.relative_to(PACKAGE)} imports {part}"
        for path in PACKAGE.rglob("*.py")
        for home in [part_of(path.relative_to(PACKAGE).with_suffix("").parts)]
        for part in imported_parts(ast.parse(path.read_bytes()))
        if part != home and LEVELS.get(part, len(LAYERS)) >= LEVELS[home]
    ]
    assert upward == []
