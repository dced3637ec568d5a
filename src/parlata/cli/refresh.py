"""parlata refresh"""

from pathlib import Path
from typing import Annotated

import typer

from parlata.progress import note


def command(
    folders: Annotated[list[Path], typer.Argument(metavar="FOLDER...", help="Taggers' model folders.")],
) -> None:
    """Bring what a tagger has stored of common words up to date with the lexicon, with no training."""
    from parlata.storage import check_destination, load_model, save_model
    from parlata.training.tagger.profiles import is_current, refreshed

    for folder in folders:
        model = load_model(folder, "tagger")
        if not is_current(model):
            check_destination(folder)
            save_model(refreshed(model), folder)
        note(f"{folder} is up to date")
