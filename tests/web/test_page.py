"""The page's view of a text, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from parlata import Locator, Tagger
from parlata.web.page import MARKERS, MAX_CHARACTERS

ROMAN, VENETIAN = "Aò, daje che annamo a magnà", "Ancuo xe massa fredo par ndar fora coi fioi"
NEAPOLITAN = "Uè guagliò, stasera nun tengo genio 'e ascì: ce verimmo dimane a casa mia."
PHONE = {"width": 390, "height": 720, "has_touch": True, "is_mobile": True}
# The share of the points of an area that lie under one of the map's marks.
COVERED = """area => {
    const box = area.getBBox(), steps = Array.from({ length: 40 }, (_, step) => step / 40);
    const grid = steps.flatMap((x) => steps.map((y) => new DOMPoint(box.x + x * box.width, box.y + y * box.height)));
    const inside = grid.filter((point) => area.isPointInFill(point));
    const covers = (mark, point) => {
        const { fill, stroke } = getComputedStyle(mark);
        return (fill != "none" && mark.isPointInFill(point)) || (stroke != "none" && mark.isPointInStroke(point));
    };
    const marks = [...document.querySelectorAll("#marks :is(path, circle)")];
    return inside.filter((point) => marks.some((mark) => covers(mark, point))).length / inside.length;
}"""
MARKUP = "<img src=x onerror=alert(1)><b id=loose>"


def hottest(page):
    heat = "area => [area.dataset.area, +area.style.getPropertyValue('--heat')]"
    return max(page.locator("#areas path").evaluate_all(f"areas => areas.map({heat})"), key=lambda pair: pair[1])[0]


def test_typing_moves_the_map_and_a_deciding_word_shows_its_own(open_page):
    page = open_page()
    assert hottest(page) == "Roma"
    page.fill("#text", "")
    expect(page.locator(".point")).to_have_count(0)
    page.locator("#text").press_sequentially(VENETIAN)
    expect(page.locator("#verdict")).to_contain_text("Veneto")
    guess = Locator()(VENETIAN)
    expect(page.locator(".evidence b")).to_have_text([item.word for item in guess.evidence])
    expect(page.locator(".radius")).to_have_attribute("r", f"{guess.radius_km:g}")
    assert hottest(page) == guess.places[0][0].name

    page.mouse.click(**middle(page.locator("mark", has_text="fioi")))
    expect(page.locator("#caption")).to_have_text("Where “fioi” is used")
    expect(page.locator("#measure")).to_have_text("Share of use")
    assert hottest(page) == Locator().where("fioi")[0][0].name
    page.get_by_role("button", name="Whole text").click()
    expect(page.locator(".point")).to_be_visible()


def middle(locator):
    box = locator.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def test_highlights_and_tokens_are_right_after_emoji_and_markup_stays_text(open_page):
    page = open_page()
    text = f"😂👩‍👩‍👧 {ROMAN} 🍝\n{MARKUP} 𝕏 annamo"
    page.fill("#text", text)
    expect(page.locator(".token > b").first).to_have_text(re.compile("😂"))
    evidence = sorted(Locator()(text, always=True).evidence, key=lambda item: item.start)
    expect(page.locator("mark")).to_have_text([item.word for item in evidence])
    expect(page.locator(".token > b").last).to_have_text("annamo")
    assert page.locator("#highlights").text_content() == text
    assert page.locator("#loose, main img:not(#tree img)").count() == 0
    page.mouse.click(**middle(page.locator("mark", has_text="Aò")))
    expect(page.locator("#caption")).to_contain_text("Aò")


def test_abstaining_says_why_and_the_words_are_tagged(open_page):
    page = open_page()
    page.get_by_role("button", name="Standard Italian").click()
    expect(page.locator("#verdict")).to_contain_text("Nothing here is local enough")
    token = page.locator(".token", has_text="portamelo")
    expect(token.locator(".tag")).to_have_text(["VERB", "PRON", "PRON"])
    token.click()
    expect(page.locator("#token")).to_contain_text(re.compile("Why.+Readings.*portare.*imperative"))
    page.get_by_role("radio", name="eagles").check()
    expect(token.locator(".tag").first).to_have_text("V_CLIT")

    page.fill("#text", "casa " * 200)
    page.get_by_role("button", name="Show more").click()
    expect(page.locator(".token")).to_have_count(200)


def test_a_tagset_chosen_while_an_answer_is_on_its_way_tags_the_new_text(open_page):
    page = open_page()
    page.route("**/api/tag", lambda route: route.request.post_data_json["tagset"] == "ud" or route.continue_())
    with page.expect_request("**/api/tag"):
        page.fill("#text", "Portamelo")
    page.get_by_role("radio", name="eagles").check()
    expect(page.locator(".token > b")).to_have_text(["Portamelo"])


def test_the_keyboard_reaches_everything(open_page):
    page = open_page()

    def tab_to(selector):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.locator(f"{selector}:focus").count():
                return
        raise AssertionError(f"Tab never reaches {selector}")

    tab_to(".evidence button")
    page.keyboard.press("Enter")
    expect(page.locator(".evidence :focus")).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("Escape")
    expect(page.locator("#caption")).to_have_text("Where this text belongs")
    tab_to(".ranking button")
    page.keyboard.press("Enter")
    expect(page.locator("#area")).to_contain_text("Words that mark Roma")
    page.keyboard.press("Escape")
    expect(page.locator("#area")).to_be_hidden()
    tab_to(".token")
    page.keyboard.press("Home")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#token strong")).to_have_text(",")
    tab_to("#views input")
    page.keyboard.press("ArrowRight")
    tab_to("#file")


def test_italian_on_a_phone(open_page):
    page = open_page(width=340, locale="it-IT")
    expect(page.locator("#reasons")).to_contain_text("Parole decisive")
    page.fill("#text", f"{ROMAN} {'lunghissima' * 12}")
    expect(page.locator(".token").last).to_contain_text("lunghissima")
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    page.get_by_role("radio", name="English").check()
    expect(page.locator("#reasons")).to_contain_text("Deciding words")


def test_the_api_docs_work_offline(open_page):
    paths = open_page("docs").locator(".opblock-summary-path")
    expect(paths).to_have_text(["/api/tag", "/api/normalize", "/api/locate", "/api/health"])


def test_the_tree_is_that_of_the_selected_word_s_sentence(open_page):
    page = open_page()
    page.fill("#text", "Mario dorme. Portalo domani.")
    for word, other in ("dorme", "domani"), ("domani", "dorme"):
        page.locator(".token", has_text=word).click()
        expect(page.locator("#tree img")).to_have_attribute("src", re.compile(f"^(?!.*{other}).*root.*{word}"))
    assert page.locator("#tree img").evaluate("image => image.decode().then(() => image.naturalWidth)") > 100


def test_dialect_is_shown_with_its_italian_and_its_family(open_page):
    page = open_page()
    page.fill("#text", NEAPOLITAN)
    expect(page.locator("#italian")).to_have_text(Tagger().normalize(NEAPOLITAN))
    expect(page.locator(".token", has_text="dimane").locator("em")).to_have_text("domani")
    expect(page.locator(".token", has_text="stasera").locator("em")).to_be_empty()
    expect(page.locator("#family")).to_contain_text("Neapolitan family")
    page.get_by_role("radio", name="Italiano").check()
    expect(page.locator("#family")).to_contain_text("gruppo napoletano")
    page.fill("#text", "Mario dorme.")
    expect(page.locator("#normalized")).to_be_hidden()


def test_a_selected_area_lists_its_words_and_each_has_a_map(open_page):
    page = open_page()
    page.locator("#areas [data-area=Bari]").click()
    markers = Locator().words("Bari", most=MARKERS)
    expect(page.locator("#area b")).to_have_text([marker.word for marker in markers])
    expect(page.locator("#area small").first).to_have_text(markers[0].italian)
    page.locator("#area .chips button").first.click()
    expect(page.locator("#caption")).to_have_text(f"Where “{markers[0].word}” is used")
    page.select_option("#area-picker", "Napoli")
    expect(page.locator("#area h3")).to_have_text("Words that mark Napoli")
    page.locator("#area").get_by_role("button", name="Close").click()
    expect(page.locator("#outline path")).to_have_count(0)


@pytest.mark.parametrize("word", ["verimmo", "mia"])
def test_on_a_phone_a_low_word_opens_its_own_readings_above_which_it_stays(open_page, word):
    page = open_page(**PHONE)
    page.evaluate("addEventListener('mousedown', (event) => event.preventDefault())")  # no focus, as in Safari
    page.fill("#text", NEAPOLITAN)
    token, panel = page.locator(".token", has_text=word), page.locator("#token")
    token.evaluate("token => scrollBy(0, token.getBoundingClientRect().bottom - innerHeight)")
    expect(panel).to_be_hidden()
    assert middle(token)["y"] > PHONE["height"] * 2 / 3
    page.touchscreen.tap(**middle(token))
    expect(panel.locator("strong")).to_have_text(word)
    expect(panel).to_be_in_viewport(ratio=1)
    box = token.bounding_box()
    assert 0 <= box["y"] <= panel.bounding_box()["y"] - box["height"]
    panel.get_by_role("button", name="Close").tap()
    expect(panel).to_be_hidden()


def test_without_a_server_a_new_text_gets_an_error_and_no_answer(open_page, own_server):
    page = open_page(server=own_server)
    own_server.process.terminate()
    own_server.process.wait()
    page.fill("#text", VENETIAN)
    expect(page.locator(".point, .evidence, .token, #verdict strong")).to_have_count(0)
    page.click("#text")
    page.keyboard.press("Escape")
    expect(page.locator("#text-problem")).to_contain_text("The server does not answer")
    expect(page.locator("#verdict")).to_be_empty()
    expect(page.locator("#normalized")).to_be_hidden()


def test_too_long_a_text_is_refused_until_it_is_edited(open_page):
    page = open_page()
    page.fill("#text", "a" * (MAX_CHARACTERS + 1))
    expect(page.locator("#text-problem")).to_contain_text("20,000 characters")
    page.click("#text")
    page.keyboard.press("Escape")
    page.get_by_role("radio", name="Italiano").check()
    expect(page.locator("#text-problem")).to_contain_text("20.000 caratteri")
    page.fill("#text", ROMAN)
    expect(page.locator("#text-problem")).to_be_empty()


def test_a_slow_request_is_shown_and_dims_the_old_answer(open_page):
    page, held = open_page(), []
    page.route("**/page/locate", lambda route: held.append(route))
    with page.expect_request("**/page/locate"):
        page.fill("#text", VENETIAN)
    expect(page.get_by_text("Reading…")).to_be_visible()
    expect(page.locator("#verdict")).to_have_css("opacity", "0.3")
    held[0].continue_()
    expect(page.locator("#verdict")).to_contain_text("Veneto")
    expect(page.locator("#verdict")).to_have_css("opacity", "1")
    expect(page.get_by_text("Reading…")).to_be_hidden()


def test_the_visitors_texts_outlast_examples_a_reload_and_back(open_page):
    page = open_page()
    page.fill("#text", VENETIAN)
    page.reload()
    expect(page.locator("#text")).to_have_value(VENETIAN)
    page.get_by_role("link", name="JSON API").click()
    page.wait_for_url("**/docs")
    page.go_back()
    expect(page.locator("#text")).to_have_value(VENETIAN)

    page.get_by_role("button", name="Sicilian").click()
    page.fill("#text", ROMAN)
    page.get_by_role("button", name="Milanese").click()
    page.reload()
    for text in VENETIAN, ROMAN:
        page.get_by_role("button", name=f"Your text: {text[:9]}").click()
        expect(page.locator("#text")).to_have_value(text)


def test_a_deciding_words_label_agrees_with_its_map(open_page):
    page, locator = open_page(), Locator()
    page.fill("#text", NEAPOLITAN)
    words = [item.word for item in locator(NEAPOLITAN).evidence]
    expect(page.locator(".evidence b")).to_have_text(words)
    labels = dict(zip(words, page.locator(".evidence small").all_text_contents(), strict=True))
    assert (labels["verimmo"], labels["Uè"]) == ("Campania", "several regions")
    for word, label in labels.items():
        assert label.startswith((locator.where(word)[0][0].region, "several regions"))


def test_a_forced_guess_says_so_and_claims_no_confidence(open_page):
    page = open_page()
    page.get_by_role("button", name="Standard Italian").click()
    page.get_by_role("button", name="Guess anyway").click()
    expect(page.locator("#verdict")).to_contain_text("A forced guess. Nothing here is local enough")
    expect(page.locator("#caption")).to_have_text("A forced guess")
    expect(page.locator(".point")).to_be_visible()
    expect(page.locator("#verdict dl, .radius")).to_have_count(0)
    page.fill("#text", ROMAN)
    expect(page.locator("#verdict")).to_contain_text("Confidence")
    expect(page.locator(".forced")).to_have_count(0)


def test_the_point_leaves_a_small_winning_area_in_sight(open_page):
    page = open_page()
    page.fill("#text", NEAPOLITAN)
    expect(page.locator(".name")).to_have_text("Napoli")
    assert page.locator("#areas [data-area=Napoli]").evaluate(COVERED) < 0.15


def test_features_and_reasons_are_in_plain_words(open_page):
    page = open_page()
    page.fill("#text", "Mangiava un pane. Portalo domani. Qualcuno sbrodolax.")
    for word, name in ("Mangiava", "imperfect"), ("Mangiava", "indicative"), ("Portalo", "imperative"):
        expect(page.locator(".token", has_text=word)).to_contain_text(name)
    page.locator(".token", has_text="sbrodolax").click()
    expect(page.locator("#token")).to_contain_text("as for any unknown word")
    expect(page.locator("#token")).not_to_contain_text(re.compile(r"\bnw\b|second look|network|="))
