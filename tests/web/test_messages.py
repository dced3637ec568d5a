"""The page has words, in both languages, for every code that the server can send."""

import pytest

from parlata import Tagger
from parlata.lexicon.steps import Step
from parlata.locating.families import FAMILY_OF
from parlata.locating.guess import Reason
from parlata.web.wording import KEYS

TEXT = (
    "Uè guagliò, nun tengo genio. El can el magna. Anche se piove, lo porta a casa di qualcuno che non la vedeva. "
    "Quale dei due libri bellissimi avresti voluto che leggessimo, dormendo? Sì, il mio primo:"
    " portamelo, xkè sarà tutto."
)
MESSAGE_KEYS = """async (language) => {
    const say = (await import(`./js/messages/${language}.js`)).default;
    const keys = (value) => (typeof value == "object" ? Object.keys(value) : []);
    return Object.fromEntries(Object.entries(say).map(([name, value]) => [name, keys(value)]));
}"""


def test_both_languages_have_every_message(open_page):
    page = open_page()
    english, italian = (page.evaluate(MESSAGE_KEYS, language) for language in ("en", "it"))
    assert set(italian["families"]) == {family.name for family in FAMILY_OF.values()}
    assert english == italian | {"families": [], "varieties": []}
    assert set(english["abstentions"]) == set(Reason)
    assert set(english["steps"]) == set(Step)
    assert set(english["problems"]) > set(KEYS)
    codes = {code for word in Tagger()(TEXT).words for code in word.feats.split("|")}
    assert codes - set(english["features"]) == {"", "VerbForm=Fin"}


@pytest.mark.parametrize("engine", ["network", "vest"])
def test_every_reason_is_put_in_words(open_page, engine):
    reasons = {token.reason for token in Tagger(engine, explain=True)(TEXT).tokens}
    explain = "async (reasons) => reasons.map((await import('./js/readings.js')).explained)"
    parts = [part for reason in reasons for part in reason.split("; ")]
    explained = dict(zip(parts, open_page().evaluate(explain, parts), strict=True))
    assert len(explained) > 5
    assert [reason for reason, words in explained.items() if not words.endswith(".")] == []
