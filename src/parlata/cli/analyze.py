"""parlata analyze"""

from typing import Annotated

import typer

from parlata.cli.options import Lexicon, ModelFolder, open_tagger


def command(
    words: Annotated[list[str], typer.Argument(metavar="WORD...", help="Words, or multiwords in quotes.")],
    lexicon: Lexicon = None,
    model: ModelFolder = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON for each token.")] = False,
) -> None:
    """Show every reading of a word, and the step of the cascade that found it."""
    import json

    from parlata.errors import InputError
    from parlata.formats.cells import escaped
    from parlata.lexicon.reading import describe
    from parlata.tagging.document import reading_dict

    if not all(map(str.strip, words)):
        raise InputError("A word is empty: give the words to analyse")
    tagger = open_tagger(None, model, "ud", lexicon, explain=True)
    for document in tagger.pipe(words, lines=True):
        for token, form, note in zip(document.tokens, document.column("form"), document.column("note"), strict=True):
            readings, meanings = tagger.readings(form), tagger.meanings(form)
            if as_json:
                multiword = (
                    {"multiword": note.multiword, "multiword_upos": note.multiword_upos} if note.multiword else {}
                )
                found = {"token": token.text, "readings": list(map(reading_dict, readings))}
                print(json.dumps(found | multiword | {"meanings": [meaning._asdict() for meaning in meanings]}))
                continue
            if note.multiword:
                print(f"{escaped(note.multiword)}\n  {'multiword':<20} {note.multiword_upos}")
            print(escaped(token.text))
            for reading in readings:
                split = " + ".join(word.form for word in reading.words) + ": " if len(reading.words) > 1 else ""
                print(escaped(f"  {reading.step:<20} {reading.tag:<8} {split}{describe(reading)}"))
            for italian, regions in meanings:
                print(f"  means {italian} in {', '.join(regions)}")
