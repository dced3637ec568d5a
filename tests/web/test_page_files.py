"""The page's view of a file, in a real browser."""

import json
import os
import re

import openpyxl
import pytest
from playwright.sync_api import expect

ROMAN, VENETIAN = "Aò, daje che annamo a magnà", "Ancuo xe massa fredo par ndar fora coi fioi"
MARKUP = "<img src=x onerror=alert(1)><b id=loose>"
POSTS = f'id,testo\n1,"{ROMAN}"\n2,{VENETIAN}\n'
# From now on the test speaks for the server: send(event) gives the page a line of its answer.
STAND_IN = """() => {
    window.fetch = async () => new Response(new ReadableStream({ start(stream) {
        window.send = (event) => {
            stream.enqueue(new TextEncoder().encode(JSON.stringify(event) + "\\n"));
            return new Promise((done) => setTimeout(done));
        };
    } }));
}"""


@pytest.fixture
def choose(open_page, tmp_path):
    """Opens the page with a file of some text, or a workbook of some sheets."""

    def choose(name, text=None, locale="en-GB", **sheets):
        if sheets:
            book = openpyxl.Workbook(write_only=True)
            for title, rows in sheets.items():
                sheet = book.create_sheet(title)
                for row in rows:
                    sheet.append(row)
            book.save(tmp_path / name)
        else:
            (tmp_path / name).write_text(text, encoding="utf-8")
        page = open_page(locale=locale)
        page.get_by_role("radio", name="File").check()
        page.set_input_files("#file", tmp_path / name)
        return page

    return choose


@pytest.fixture
def download(tmp_path):
    def download(page, name):
        with page.expect_download() as started:
            page.get_by_role("link", name=f"Download {name}").click()
        assert started.value.suggested_filename == name
        started.value.save_as(tmp_path / name)
        return tmp_path / name

    return download


def batch(**counts):
    spots = [
        {"place": place, "latitude": 40 + len(place) / 2, "longitude": 12, "count": count, "texts": [f"Da {place}"]}
        for place, count in counts.items()
    ]
    return {"rows": sum(counts.values()), "forced": 0, "spots": spots}


def start_with_stand_in(page):
    expect(page.locator("#file-note")).to_contain_text("rows")
    page.evaluate(STAND_IN)
    page.click("#run")
    return lambda event: page.evaluate("event => send(event)", event)


def test_a_workbook_is_uploaded_mapped_and_downloaded(choose, download):
    rows = [("codice", "scritto", "text"), *[("007", f"{ROMAN} {MARKUP}", "")] * 2, ("008", VENETIAN), ("009", "Sì.")]
    page = choose("post.xlsx", Foglio=rows)
    page.select_option("#column", "scritto")
    page.get_by_role("button", name="Locate").click()
    expect(page.locator("#job-status")).to_have_text("3 of 4 located")
    expect(page.locator(".spot")).to_have_count(2)
    expect(page.locator("#spots .posts")).to_contain_text(MARKUP)
    page.locator(".spot").last.click()
    expect(page.locator("#spots .posts")).to_have_text(VENETIAN)

    header, *rows = openpyxl.load_workbook(download(page, "post-parlata.xlsx")).active.values
    answers = [(row[0], row[header.index("pred_region")]) for row in rows]
    assert answers == [("007", "Lazio"), ("007", "Lazio"), ("008", "Veneto"), ("009", None)]
    page.get_by_label("Guess even without dialect").check()
    page.click("#run")
    expect(page.locator("#job-status")).to_have_text("4 of 4 located (forced guesses: 1)")


def test_a_file_is_normalised_and_tagged(choose, download):
    page = choose("post.csv", "id,testo\n1,Er gatto nun magna.\n")
    page.locator("#tasks").get_by_role("radio", name="Italian").check()
    page.get_by_role("button", name="Normalise").click()
    assert "Er gatto nun magna.,Il gatto non mangia." in download(page, "post-normalized.csv").read_text("utf-8")
    page.get_by_role("radio", name="Grammar").check()
    page.get_by_label("With trees").check()
    page.select_option("#file-tagset", "eagles")
    page.get_by_role("button", name="Tag").click()
    assert re.search(r"\tgatto\tNOUN\tNN\t.*\tnsubj\t", download(page, "post-tagged.conllu").read_text("utf-8"))
    page.select_option("#format", "xlsx")
    page.click("#run")
    header, *words = openpyxl.load_workbook(download(page, "post-tagged.xlsx")).active.values
    assert [word[header.index("lemma")] for word in words] == ["il", "gatto", "non", "mangiare", "."]


def test_the_sheets_the_header_and_the_column_are_seen_and_corrected(choose):
    page = choose(
        "post.xlsx",
        Copertina=[("Voce", "Commento"), ("zona", "dove abita")],
        Dati=[("chi", "testo"), ("nome", "risposta"), ("a", VENETIAN)],
        Altri=[("nome", "risposta"), ("b", "Sì")],
    )
    expect(page.locator("#sheets label:has(:checked)")).to_have_text(["Dati"])
    expect(page.locator("#header-row")).to_have_value("1")
    expect(page.locator("#file-note")).to_contain_text("rows: 2")
    page.get_by_label("Altri").check()
    expect(page.locator("#column option")).to_have_text(["chi", "testo", "nome", "risposta"])
    expect(page.locator("#file-note")).to_contain_text("rows: 3")
    page.click("#run")
    expect(page.locator("#file-problem")).to_contain_text("Sheet “Altri”. The column of texts is missing")

    page.get_by_label("Altri").uncheck()
    page.fill("#header-row", "2")
    page.press("#header-row", "Enter")
    expect(page.locator("#preview")).to_have_text(VENETIAN)
    expect(page.locator("#file-problem")).to_be_empty()
    page.click("#run")
    expect(page.locator("#job-status")).to_have_text("1 of 1 located")


def test_a_finished_result_outlasts_other_choices(choose, download):
    page = choose("post.csv", POSTS)
    page.click("#run")
    expect(page.locator("#job-status")).to_have_text("2 of 2 located")
    page.select_option("#format", "jsonl")
    page.get_by_label("Guess even without dialect").check()
    expect(page.locator(".spot")).to_have_count(2)
    expect(page.locator("#job-status")).to_have_text("2 of 2 located")
    page.click("#run")
    assert json.loads(download(page, "post-parlata.jsonl").read_bytes().splitlines()[0])["pred_region"] == "Lazio"
    assert "Lazio" in download(page, "post-parlata.csv").read_text("utf-8")


def test_a_run_says_what_it_is_doing_and_can_be_stopped(choose):
    page = choose("post.csv", POSTS)
    send, status = start_with_stand_in(page), page.locator("#job-status")
    expect(status).to_have_text("Sending the file…")
    send({"stage": "waiting"})
    expect(status).to_contain_text("Waiting for the server")
    send({"stage": "reading"})
    send(batch(Roma=1))
    expect(page.locator("#progress")).to_have_attribute("value", "0.5")
    expect(page.locator(".spot")).to_have_count(1)
    send({"stage": "writing"})
    expect(status).to_have_text("Writing the result…")
    page.get_by_role("button", name="Stop").click()
    send(batch(Roma=1))
    expect(page.locator(".spot")).to_have_count(0)
    expect(page.locator("#job")).to_be_hidden()
    expect(page.locator("#file-problem")).to_be_empty()


@pytest.mark.parametrize("target", ["#spots button", ".spot"])
def test_a_place_is_selected_though_a_batch_comes_during_the_click(choose, target):
    page = choose("post.csv", POSTS)
    send = start_with_stand_in(page)
    send(batch(Roma=2, Venezia=1))
    page.locator(target, has_text="Venezia").hover()
    page.mouse.down()
    send(batch(Roma=5, Torino=3))
    page.mouse.up()
    expect(page.locator("#spots .posts")).to_have_text("Da Venezia")
    expect(page.locator("#spots button")).to_have_count(3)


def test_a_large_result_arrives_whole(choose, download):
    text = "Perché è così? 😂\n" * 30_000
    page = choose("post.txt", text)
    page.locator("#tasks").get_by_role("radio", name="Italian").check()
    page.click("#run")
    assert download(page, "post-normalized.txt").read_text("utf-8") == text


def test_a_result_that_is_cut_short_is_not_offered(choose):
    page = choose("post.csv", POSTS)
    page.route("**/page/locate-file?*", lambda route: route.fulfill(body='{"size": 100}\nid,testo'))
    page.click("#run")
    expect(page.locator("#file-problem")).to_contain_text("The work stopped early")
    expect(page.locator("#downloads a")).to_have_count(0)


def test_a_dropped_file_is_read(open_page):
    page = open_page()
    script = """(content) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([content], "post.csv"));
        document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }"""
    page.evaluate(script, POSTS)
    expect(page.locator("#preview li")).to_have_text([ROMAN, VENETIAN])


@pytest.mark.parametrize(
    ("name", "text", "locale", "message"),
    [
        ("post.csv", "", "en-GB", "There is no text to read."),
        ("post.csv", "id,testo\n", "en-GB", "There is no text to read."),
        ("post.csv", "id,testo\n" + "1,a\n" * 60 + "2\n", "it-IT", "Riga 62. La riga non ha tante celle"),
        ("post.xlsx", "PK\x03\x04", "it-IT", "Il file è danneggiato"),
    ],
    ids=["empty", "header", "ragged", "damaged"],
)
def test_an_unusable_file_is_explained_and_cannot_be_run(choose, name, text, locale, message):
    page = choose(name, text, locale)
    expect(page.locator("#file-problem")).to_contain_text(message)
    expect(page.locator("#run")).to_be_hidden()


def test_a_file_saved_again_after_it_was_chosen_is_asked_for_again(choose, tmp_path):
    page, path = choose("post.csv", POSTS), tmp_path / "post.csv"
    expect(page.locator("#file-note")).to_contain_text("rows: 2")
    path.write_text(POSTS + "3,Sì\n", encoding="utf-8")
    os.utime(path, (0, path.stat().st_mtime + 60))
    page.click("#run")
    expect(page.locator("#file-problem")).to_contain_text("The file has changed")
    page.set_input_files("#file", path)
    expect(page.locator("#file-note")).to_contain_text("rows: 3")
    expect(page.locator("#file-problem")).to_be_empty()
