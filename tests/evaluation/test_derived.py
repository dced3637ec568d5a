import json

import pytest

from parlata.errors import InputError
from parlata.evaluation.derived import derive, gold_tokens
from parlata.formats.gold import conllu_sentences
from parlata.tagging.tagsets import convert
from parlata.training.frames import learn_frames


def tree(text):
    """A sentence from words written 'lemma/UPOS/head/relation', and token ranges written '2-3/della'."""
    rows, count = [], 0
    for spec in text.split():
        lemma, upos, *attachment = spec.split("/")
        if attachment:
            count += 1
            rows.append([str(count), lemma, lemma, upos, "_", "_", *attachment, "_", "_"])
        else:
            rows.append([lemma, upos, *"_" * 8])
    return next(conllu_sentences(["\t".join(row) for row in rows], "tree"))


SELECTED = "dipendere/VERB/0/root da/ADP/3/case te/PRON/1/obl"
OF_THE_NOUN = "comprare/VERB/0/root pane/NOUN/1/obj con/ADP/4/case noce/NOUN/2/nmod"
OF_THE_VERB = "comprare/VERB/0/root pane/NOUN/1/obj con/ADP/4/case fretta/NOUN/1/obl"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (SELECTED, "V ARG_PREP ENTITIES"),
        (OF_THE_NOUN, "V N PREP_NA N"),
        (OF_THE_VERB, "V N PREP_VA N"),
        ("dormire/VERB/0/root da/ADP/3/case te/PRON/1/obl", "V PREP_VA ENTITIES"),
        ("mordere/VERB/0/root da/ADP/3/case cane/NOUN/1/obl:agent", "V ARG_PREP N"),
        ("sforzare/VERB/0/root di/ADP/3/mark capire/VERB/1/xcomp", "V ARG_PREP V"),
        ("essere/AUX/3/cop in/ADP/3/case casa/NOUN/0/root", "V ARG_PREP N"),
        ("fiero/ADJ/0/root di/ADP/3/case te/PRON/1/obl", "ADJ PREP_POLI ENTITIES"),
        ("a/ADP/2/case domani/ADV/0/root", "PREP_POLI ADV"),
        (f"{SELECTED} e/CCONJ/6/cc da/ADP/6/case me/PRON/3/conj", "V ARG_PREP ENTITIES COORD ARG_PREP ENTITIES"),
        ("chiedere/VERB/0/root se/SCONJ/3/mark piovere/VERB/1/ccomp", "V SUB_ARG V"),
        ("uscire/VERB/0/root anche/ADV/4/advmod se/SCONJ/4/mark piovere/VERB/1/advcl", "V SUB_ADJ SUB_ADJ V"),
        (
            "tardare/VERB/0/root a/ADP/3/case causa/NOUN/1/obl 4-5/della di/ADP/6/case il/DET/6/det neve/NOUN/3/nmod",
            "V PREP_VA PREP_VA PREP_VA PREP_VA N",
        ),
    ],
)
def test_distrib_labels_follow_the_tree(text, expected):
    assert derive("distrib", tree(text)) == expected.split()


def test_only_distrib_needs_a_tree():
    sentence = tree("1-2/della di/ADP/_/_ il/DET/_/_ neve/NOUN/_/_")
    assert derive("eagles", sentence) == ["PREP_A", "PREP_A", "NN"]
    with pytest.raises(InputError, match="HEAD"):
        derive("distrib", sentence)
    assert learn_frames([sentence]) == {"verbs": {}, "weights": {}}


def test_heads_that_form_a_cycle_still_give_labels():
    assert len(derive("distrib", tree("di/ADP/2/case a/ADP/1/case"))) == 2


def test_learnt_frames_tell_attachments_apart_and_survive_json():
    sentences = [tree(text) for text in (SELECTED, OF_THE_NOUN, OF_THE_VERB)]
    frames = json.loads(json.dumps(learn_frames(sentences * 20)))
    assert frames["verbs"] == {"comprare": ["con", "object"], "dipendere": ["da"]}
    for sentence in sentences:
        tokens, multiwords = gold_tokens(sentence)
        assert [tags[0] for tags in convert("distrib", tokens, frames, multiwords)] == derive("distrib", sentence)
