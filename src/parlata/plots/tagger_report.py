"""A tagger's scores and commonest errors as one HTML page."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from html import escape
from pathlib import Path

from parlata.evaluation.tagger import Outcome
from parlata.markup import table
from parlata.plots.page import write_page

_CONFUSIONS = 25


def write_report(
    path: Path, results: Mapping[str, Mapping[str, Mapping[str, float]]], outcomes: Mapping[str, list[Outcome]]
) -> None:
    """Write each gold file's scores, by section, and its errors."""
    parts = []
    for name, sections in results.items():
        parts.append(f"<h2>{escape(name)}</h2>")
        for title, scores in sections.items():
            parts.append(table([title.capitalize(), ""], ([measure, f"{v:g}"] for measure, v in scores.items()), [1]))
        parts.append(table(["Gold", "Chosen", "Errors", "Words", "Example"], _confusions(outcomes[name]), [2]))
    write_page("Tagger report", "\n".join(parts), path)


def _confusions(outcomes: list[Outcome]) -> list[list[str]]:
    errors = defaultdict(list)
    for outcome in outcomes:
        if outcome.gold != outcome.chosen:
            errors[outcome.gold, outcome.chosen].append(outcome)
    rows = []
    for (gold, chosen), own in sorted(errors.items(), key=lambda item: -len(item[1]))[:_CONFUSIONS]:
        words = ", ".join(form for form, _ in Counter(outcome.form for outcome in own).most_common(5))
        example = min(own, key=lambda outcome: len(outcome.sentence))
        rows.append([gold, chosen, str(len(own)), words, f"{example.form}: {example.sentence[:200]}"])
    return rows
