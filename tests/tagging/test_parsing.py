import io
import pickle
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner
from udtools import Validator, udeval

from parlata import InputError, Tagger
from parlata.cli import app
from parlata.evaluation.tagger import score_text
from parlata.formats.gold import read_gold
from parlata.formats.tagged import Source, get_writer
from parlata.tagging.parsing.decoding import best_heads, uncross_punctuation
from parlata.tagging.parsing.parser import LONGEST_STRETCH

parser = Tagger(parse=True)
TEXT = "Il gatto della vicina mangia il 50% del pesce. Portamelo domani!\n\n@amico daje che annamo 😂 #evviva"
words = st.sampled_from([*TEXT.split(), "e", "che", ",", "(", "el", "xe", "\n\n", "<b>&", "\x00"])
texts = st.lists(words | st.text(max_size=4), max_size=25).map(" ".join)


def tag(*arguments, **options):
    return CliRunner().invoke(app, ["tag", *arguments], catch_exceptions=False, **options).stdout


def arcs(sentence):
    return {(word.form, word.deprel, getattr(sentence.parent(word), "form", None)) for word in sentence.words}


def descendants(sentence, word):
    found = [word]
    for member in found:
        found += sentence.children(member)
    return found


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Il gatto mangia il pesce.",
            {("gatto", "nsubj", "mangia"), ("mangia", "root", None), ("pesce", "obj", "mangia")},
        ),
        (
            "La legge fu scritta dal re.",
            {("legge", "nsubj:pass", "scritta"), ("da", "case", "re"), ("il", "det", "re")},
        ),
        ("Portamelo domani.", {("lo", "obj", "Porta"), ("domani", "advmod", "Porta")}),
        ("Er gatto nun magna.", {("gatto", "nsubj", "magna"), ("nun", "advmod", "magna")}),
        ("Me fradeo el ga dito de no.", {("fradeo", "nsubj", "dito"), ("el", "expl", "dito"), ("ga", "aux", "dito")}),
    ],
)
def test_finds_the_arcs(text, expected):
    assert arcs(parser(text).sentences[0]) >= expected


@given(texts)
def test_every_sentence_is_one_tree_over_the_same_words(text):
    document = parser(text)
    assert [word.lemma for word in document.words] == [word.lemma for word in Tagger()(text).words]
    for sentence in document.sentences:
        assert sorted(word.id for word in descendants(sentence, sentence.root)) == [word.id for word in sentence.words]
        assert [word.deprel == "root" for word in sentence.words] == [word.head == 0 for word in sentence.words]
        assert len(ElementTree.fromstring(sentence.to_svg())) == 1 + 2 * len(sentence.words)


@given(st.lists(texts, max_size=6))
def test_no_tree_depends_on_its_batch(batch):
    documents = list(parser.pipe(batch))
    assert documents == list(map(parser, batch)) == pickle.loads(pickle.dumps(documents))


@given(st.lists(st.integers(1, 7), min_size=1, max_size=4), st.integers(0, 999))
def test_any_scores_give_a_tree(sizes, seed):
    scores = np.random.default_rng(seed).normal(size=(len(sizes), max(sizes) + 1, max(sizes) + 1))
    for heads, size in zip(best_heads(scores, np.array(sizes)), sizes, strict=True):
        assert (heads[1 : size + 1] == 0).sum() == 1
        reached = np.arange(size + 1)
        for _ in range(size):
            reached = heads[reached]
        assert not reached.any()


@given(st.integers(2, 9), st.integers(0, 999))
def test_a_mark_s_arc_crosses_no_other_if_it_can_help_it(size, seed):
    random, sizes = np.random.default_rng(seed), np.array([size])
    scores, mark = random.normal(size=(1, size + 3, size + 3)), random.integers(1, size + 1)
    before = best_heads(scores, sizes)
    [heads] = after = before.copy()
    uncross_punctuation(scores, sizes, after, np.arange(size + 3)[None] == mark)
    others = [sorted((word, heads[word])) for word in range(1, size + 1) if word != mark]

    def is_free(head):
        low, high = sorted((mark, head))
        return not any(low < left < high < right or left < low < right < high for left, right in others)

    free = [head for head in range(1, size + 1) if head != mark and is_free(head)]
    moves = mark not in heads and before[0, mark] and not is_free(before[0, mark]) and free
    before[0, mark] = max(free, key=lambda head: scores[0, mark, head]) if moves else before[0, mark]
    assert heads.tolist() == before[0].tolist()


def test_a_very_long_sentence_is_still_one_tree():
    [sentence] = parser("il gatto mangia e " * LONGEST_STRETCH + "dorme", lines=True).sentences
    assert len(descendants(sentence, sentence.root)) == 4 * LONGEST_STRETCH + 1


def test_plain_tagging_has_numbers_but_no_tree():
    [sentence] = Tagger()("Portamelo.").sentences
    assert [(word.id, word.head, word.deprel) for word in sentence.words] == [(n, None, None) for n in (1, 2, 3, 4)]
    with pytest.raises(InputError, match="parse=True"):
        sentence.children(sentence.words[0])


def test_every_format_has_the_tree_and_conllu_is_valid(tmp_path):
    expected = [[str(word.head), word.deprel] for word in parser(TEXT).words]
    conllu, tsv, jsonl, table = (tag("--parse", "-t", TEXT, "--to", to) for to in ("conllu", "tsv", "jsonl", "table"))
    assert [row[6:8] for line in conllu.split("\n") if (row := line.split("\t"))[0].isdigit()] == expected
    assert [line.split("\t")[-2:] for line in tsv.splitlines()] == [["head", "deprel"], *expected]
    assert jsonl.count('"deprel":"root"') == table.count(" root ") == 3
    (tmp_path / "out.conllu").write_text(conllu, "utf-8")
    assert Validator(lang="it", level=2, output=None).validate_files([str(tmp_path / "out.conllu")]).passed()


def test_given_trees_stay_unless_parsed_anew():
    rows = ["1\tMario\t_\t_\t_\t_\t0\troot\t0:root\t_", "1.1\tè" + "\t_" * 8, "2\tdorme\t_\t_\t_\t_\t1\tdep\t1:dep\t_"]

    def trees(*options):
        return [
            line.split("\t")[6:9] for line in tag("--from", "conllu", *options, input="\n".join(rows)).split("\n")[:-2]
        ]

    assert trees() == [row.split("\t")[6:9] for row in rows]
    assert trees("--parse") == [["2", "nsubj", "_"], ["0", "root", "_"]]


def test_attachment_scores_are_the_official_scorer_s(tmp_path):
    lines = ["Titolo senza punto", "La casa dell'amico (che dorme) e' bella, dicono", *TEXT.split("\n\n"), "Dove vai"]
    gold, found = (
        get_writer("conllu").encode(batch, [Source("text", 1)] * len(batch.texts)).decode()
        for batch in (Tagger(dialect=False, parse=True).tag_texts(lines, True), parser.tag_texts([" ".join(lines)]))
    )
    (tmp_path / "gold.conllu").write_text(gold, "utf-8")
    scores = score_text(parser, read_gold([tmp_path / "gold.conllu"])[0])
    official = udeval.evaluate(*(udeval.load_conllu(io.StringIO(text), "", {}) for text in (gold, found)))
    assert [scores[name] for name in ("UAS", "LAS")] == [round(100 * official[name].f1, 2) for name in ("UAS", "LAS")]
    assert scores["LAS"] < 100
