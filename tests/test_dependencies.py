"""The tests run with every extra, so this checks that a plain install has what its modules import."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "src" / "parlata"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
# The modules that may import each extra's libraries.
USERS = {
    "train": r"training/(layers|dialect/|lexicon/|locator/(gazetteer|wordlists))"
    r"|training/parser/(fitting|network|teacher)|training/tagger/(labels|scoring|student|teacher)",
    "encoder": r"devices|\w+/encoder/|training/sweep/",
    "documents": r"formats/documents/pdf",
    "web": r"web/",
    "spacy": r"integrations/spacy",
    "sklearn": r"integrations/sklearn",
    "ray": r"running/cluster",
}


def names(requirements):
    return {re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-") for requirement in requirements}


def imported(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from (getattr(node, "module", alias.name).partition(".")[0] for alias in node.names)


def test_every_library_is_declared_where_it_is_needed():
    distributions, undeclared = packages_distributions(), set()
    for path in PACKAGE.rglob("*.py"):
        module = path.relative_to(PACKAGE).as_posix()
        extras = [PROJECT["optional-dependencies"][extra] for extra in USERS if re.match(USERS[extra], module)]
        declared = names(PROJECT["dependencies"]).union(*map(names, extras))
        for library in set(imported(path)) - {"parlata", *sys.stdlib_module_names}:
            if declared.isdisjoint(names(distributions[library])):
                undeclared.add(f"{module} imports {library}")
    assert undeclared == set()


def test_every_library_has_a_lower_bound():
    """scripts/test-lowest checks that the bounds are true."""
    extras = [requirement for extra in PROJECT["optional-dependencies"].values() for requirement in extra]
    assert [own for own in [*PROJECT["dependencies"], *extras] if not re.search(r"[>=]=|^parlata\[", own)] == []
