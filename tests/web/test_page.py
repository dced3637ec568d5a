"""The page in a real browser."""

import re

import openpyxl
from playwright.sync_api import expect

from parlata import Locator
from parlata.locating.guess import Reason
from parlata.web.page import MAX_CHARACTERS

ROMAN, VENETIAN = "Aò, daje che annamo a magnà", "Ancuo xe massa fredo par ndar fora coi fioi"
MARKUP = "<img src=x onerror=alert(1)><b id=loose>"
# The next answer stops after its first line, however fast the server is. goOn() gives the page that line again.
STALL_AFTER_A_LINE = """() => {
    const ask = fetch;
    window.fetch = async (...request) => {
        const line = (await (await ask(...request)).text()).split("\\n")[0] + "\\n";
        return new Response(new ReadableStream({ start(stream) {
            window.goOn = () => {
                stream.enqueue(new TextEncoder().encode(line));
                return new Promise((done) => setTimeout(done));
            };
            goOn();
        } }));
    };
}"""


def hottest(page):
    heat = "area => [area.dataset.area, +area.style.getPropertyValue('--heat')]"
    return max(page.locator("#areas path").evaluate_all(f"areas => areas.map({heat})"), key=lambda pair: pair[1])[0]


def ready(page):
    expect(page.locator(".token").first).to_be_visible()
    expect(page.locator("#verdict strong")).to_be_visible()
    return page


def test_typing_moves_the_map_and_a_deciding_word_shows_its_own(open_page):
    page = ready(open_page())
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
    page = ready(open_page())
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
    page = ready(open_page())
    page.get_by_role("button", name="Standard Italian").click()
    expect(page.locator("#verdict")).to_contain_text("Nothing here is local enough")
    token = page.locator(".token", has_text="portamelo")
    expect(token.locator(".tag")).to_have_text(["VERB", "PRON", "PRON"])
    token.click()
    expect(page.locator("#token")).to_contain_text(re.compile("Why.+Readings.*portare.*Mood=Imp"))
    page.get_by_role("radio", name="eagles").check()
    expect(token.locator(".tag").first).to_have_text("V_CLIT")
    page.get_by_role("button", name="Guess anyway").click()
    expect(page.locator(".point")).to_be_visible()

    page.fill("#text", "casa " * 200)
    page.get_by_role("button", name="Show more").click()
    expect(page.locator(".token")).to_have_count(200)
    page.fill("#text", "a" * (MAX_CHARACTERS + 1))
    expect(page.locator("#text-problem")).to_contain_text("20,000 characters")


def test_a_tagset_chosen_while_an_answer_is_on_its_way_tags_the_new_text(open_page):
    page = ready(open_page())
    page.route("**/api/tag", lambda route: route.request.post_data_json["tagset"] == "ud" or route.continue_())
    with page.expect_request("**/api/tag"):
        page.fill("#text", "Portamelo")
    page.get_by_role("radio", name="eagles").check()
    expect(page.locator(".token > b")).to_have_text(["Portamelo"])


def test_the_keyboard_reaches_everything(open_page):
    page = ready(open_page())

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
    tab_to(".token")
    page.keyboard.press("Home")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#token > strong")).to_have_text(",")
    tab_to("#views input")
    page.keyboard.press("ArrowRight")
    tab_to("#file")


def test_italian_on_a_phone(open_page):
    page = ready(open_page(width=340, locale="it-IT"))
    expect(page.locator("#reasons")).to_contain_text("Parole decisive")
    page.fill("#text", f"{ROMAN} {'lunghissima' * 12}")
    expect(page.locator(".token").last).to_contain_text("lunghissima")
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    page.get_by_role("radio", name="English").check()
    expect(page.locator("#reasons")).to_contain_text("Deciding words")

    keys = "async name => { const say = (await import(`./js/messages/${name}.js`)).default; return [say, say.abstentions, say.upos].map(Object.keys) }"  # noqa: E501
    english, italian = page.evaluate(keys, "en"), page.evaluate(keys, "it")
    assert english == italian
    assert set(english[1]) == set(Reason)


def test_a_workbook_is_uploaded_mapped_and_downloaded(open_page, tmp_path):
    book = openpyxl.Workbook()
    for row in [
        ("codice", "scritto", "text"),
        *[("007", f"{ROMAN} {MARKUP}", "")] * 2,
        ("008", VENETIAN),
        ("009", "Sì."),
    ]:
        book.active.append(row)
    book.save(tmp_path / "post.xlsx")
    page = ready(open_page())
    page.get_by_role("radio", name="File").check()
    page.set_input_files("#file", tmp_path / "post.xlsx")
    page.select_option("#column", "scritto")
    page.get_by_role("button", name="Locate").click()
    expect(page.locator("#job-status")).to_have_text("3 of 4 located")
    expect(page.locator(".spot")).to_have_count(2)
    expect(page.locator("#spots .posts")).to_contain_text(MARKUP)
    page.locator(".spot").last.click()
    expect(page.locator("#spots .posts")).to_have_text(VENETIAN)

    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    download.value.save_as(result := tmp_path / download.value.suggested_filename)
    header, *rows = openpyxl.load_workbook(result).active.values
    assert result.name == "post-parlata.xlsx"
    answers = [(row[0], row[header.index("pred_region")]) for row in rows]
    assert answers == [("007", "Lazio"), ("007", "Lazio"), ("008", "Veneto"), ("009", None)]


def test_the_sheet_and_the_header_can_be_chosen(open_page, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Voce", "Commento"])
    book.active.append(["zona", "dove abita"])
    sheet = book.create_sheet("Dati")
    for row in [("chi", "testo"), ("nome", "risposta"), ("a", VENETIAN)]:
        sheet.append(row)
    book.save(tmp_path / "post.xlsx")
    page = ready(open_page())
    page.get_by_role("radio", name="File").check()
    page.set_input_files("#file", tmp_path / "post.xlsx")
    expect(page.locator("#file-problem")).to_contain_text("different columns")
    page.select_option("#sheet", "Dati")
    expect(page.locator("#file-note")).to_contain_text("rows: 2")
    page.fill("#header-row", "2")
    page.press("#header-row", "Enter")
    expect(page.locator("#preview")).to_have_text(VENETIAN)
    page.get_by_role("button", name="Locate").click()
    expect(page.locator("#job-status")).to_have_text("1 of 1 located")


def test_a_dropped_file_shows_progress_and_can_be_stopped(open_page):
    page = ready(open_page())

    def drop(content, times=1):
        script = """([content, times]) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File(["id,testo\\n", content.repeat(times)], "post.csv"));
            document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
        }"""
        page.evaluate(script, [content, times])

    drop("1,uno,due,tre\n" * 2 + '2,"aperta\n')
    expect(page.locator("#file-problem")).to_contain_text("line")
    drop(f"1,{VENETIAN}\n", 10_000)
    expect(page.locator("#file-note")).to_contain_text("10,000")
    page.evaluate(STALL_AFTER_A_LINE)
    page.get_by_role("button", name="Locate").click()
    expect(page.locator("#progress")).to_have_attribute("value", re.compile(r"^0\.\d"))
    expect(page.locator(".spot")).to_have_count(1)
    page.get_by_role("button", name="Stop").click()
    page.evaluate("goOn()")
    expect(page.locator(".spot")).to_have_count(0)
    expect(page.locator("#file-problem")).to_be_empty()


def test_the_api_docs_work_offline(open_page):
    paths = open_page("docs").locator(".opblock-summary-path")
    expect(paths).to_have_text(["/api/tag", "/api/normalize", "/api/locate", "/api/health"])


def test_the_tree_is_that_of_the_selected_word_s_sentence(open_page):
    page = ready(open_page())
    page.fill("#text", "Mario dorme. Portalo domani.")
    for word, other in ("dorme", "domani"), ("domani", "dorme"):
        page.locator(".token", has_text=word).click()
        expect(page.locator("#tree img")).to_have_attribute("src", re.compile(f"^(?!.*{other}).*root.*{word}"))
    assert page.locator("#tree img").evaluate("image => image.decode().then(() => image.naturalWidth)") > 100
