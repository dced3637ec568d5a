import io
import sys
import zipfile

import pytest

from parlata import InputError, ParlataError
from parlata.formats.documents import packages
from parlata.formats.readers.table import ReadOptions
from parlata.formats.tables import read_rows

TEI = """<?xml version="1.0"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0" xml:id="m1">
  <teiHeader><fileDesc>
    <titleStmt><title>Il paese</title><author>Anonimo</author></titleStmt>
    <publicationStmt><date>2020</date></publicationStmt>
    <sourceDesc><bibl><date when="1881"/></bibl></sourceDesc>
  </fileDesc></teiHeader>
  <text><body><div type="capitolo" n="1">
    <p rend="x"><hi>C</hi>'era una
       volta<note><p>Una nota.</p></note> un re.</p>
  </div></body></text>
</TEI>"""


@pytest.fixture
def read(tmp_path):
    def rows(name, content, **options):
        (path := tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_rows(path, ReadOptions(**options)))

    return rows


def texts(rows):
    return [row["text"] for row in rows]


def zipped(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize("name", ["a.xml", "a.TEI", "a.txt"])
def test_tei_gives_its_text_and_its_header_s_metadata(read, name):
    metadata = {
        "title": "Il paese",
        "author": "Anonimo",
        "date": "1881",
        "div_type": "capitolo",
        "div_n": "1",
        "capitolo": "1",
    }
    assert read(name, TEI) == [
        metadata | {"text": "C'era una volta un re."},
        metadata | {"element": "note", "text": "Una nota."},
    ]


@pytest.mark.parametrize(
    ("xml", "expected"),
    [
        ("<p>la pa\n <lb break='no'/> rola</p>", ["la parola"]),
        ("<p>una<lb/>riga e mez-<lb/>za</p>", ["una riga e mez-\nza"]),
        ("<p>ca-\n<pb/>\nsa e po¬<lb/>vero, ro<pb/>sa</p>", ["ca-\nsa e po-\nvero, rosa"]),
        (
            "<p>Il <app><rdg>gatto</rdg><rdg>cane</rdg></app> <app><rdg>a</rdg><lem>va</lem><wit>A</wit></app></p>",
            ["Il gatto va"],
        ),
        ("<u>io<pause/>vado<vocal><desc>ride</desc></vocal>via<index><term>x</term></index></u>", ["io vado via"]),
        ("<p>da <forename>Ugo</forename><surname>Bo</surname>.</p>", ["da Ugo Bo."]),
        ("<item><title>Piove</title><link>qui</link></item>", ["Piove", "qui"]),
        ("<lg><l>Nel mezzo</l><pb/><l>Del cammin</l></lg>", ["Nel mezzo Del cammin"]),
        ("<p>la <choice><sic>csa</sic><corr>casa</corr></choice> <del>non </del>va<!-- no --></p>", ["la casa va"]),
        ("<frase><nome>Ugo</nome> corre</frase><frase>Piove</frase>", ["Ugo corre", "Piove"]),
        ("<p><s><w>Io</w><w>vado</w></s><s><w>Tu</w></s></p>", ["Io vado\nTu"]),
        ("<p>citt&agrave; &amp; R&D, a < b <![CDATA[&x; <]]></p>", ["città & R&D, a < b &x; <"]),
    ],
)
def test_markup_stays_out_of_the_text(read, xml, expected):
    assert texts(read("a.xml", f"<r>{xml}</r>")) == expected


def test_documents_with_no_root_keep_their_attributes_and_lines(read):
    rows = read("a.txt", '<doc autore="Verga">\nTitolo\nPrima riga.\n</doc>\n<doc autore="Niccol&ograve;">Due</doc>')
    assert rows == [{"autore": "Verga", "text": "Titolo\nPrima riga."}, {"autore": "Niccolò", "text": "Due"}]


def test_a_record_s_other_fields_are_its_metadata(read):
    xml = "<libri><libro><autore>Verga</autore><{0}>Piove.</{0}><anno>1881</anno></libro></libri>"
    expected = [{"autore": "Verga", "anno": "1881", "text": "Piove."}]
    assert read("a.xml", xml.format("testo")) == expected
    assert read("a.xml", xml.format("brano"), column="brano") == expected
    with pytest.raises(InputError, match="no element 'bran': its elements are 'libri', 'libro'"):
        read("a.xml", xml.format("brano"), column="bran")


def test_nested_and_repeated_fields_are_metadata_even_with_no_text(read, capsys):
    post = "<post><autore><nome>Anna</nome><c1>B</c1></autore><tag>a</tag><tag>b</tag>{}</post>".format
    rows = read("a.xml", f"<posts>{post('<testo>Piove.</testo>')}{post('')}</posts>")
    assert rows == [{"autore": "Anna B", "tag": "a; b", "text": "Piove."}]
    assert texts(read("a.xml", f"<r><description>Breve</description><capo>{'a' * 400}</capo></r>")) == [
        "Breve",
        "a" * 400,
    ]
    assert read("a.xml", "<rows><row text='Piove.'/></rows>") == []
    assert "has no text between its tags" in capsys.readouterr().err


def test_a_speaker_has_only_the_words_that_are_spoken(read):
    speech = "<sp who='#a'><speaker>ANNA</speaker><p>Vado <stage>piano</stage> via</p></sp>"
    rows = read("a.xml", f"<TEI><div type='atto' n='2'><div type='scena' n='1'>{speech}</div></div></TEI>")
    assert [(row["text"], row.get("sp_who"), row.get("element"), row["atto"]) for row in rows] == [
        ("ANNA", None, "speaker", "2"),
        ("Vado via", "#a", None, "2"),
        ("piano", None, "stage", "2"),
    ]


def test_each_text_of_a_tei_corpus_has_its_own_authors(read):
    def header(*authors):
        names = "".join(f"<author>{author}</author>" for author in authors)
        return f"<teiHeader><fileDesc><titleStmt>{names}</titleStmt></fileDesc></teiHeader>"

    texts = "".join(f"<TEI>{own}<text><p>Sì</p></text></TEI>" for own in (header("A", "B"), header()))
    assert [row.get("author") for row in read("a.xml", f"<teiCorpus>{header('C')}{texts}</teiCorpus>")] == [
        "A; B",
        None,
    ]


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("<html><body><p>Prima</p></body></html><p>Dopo</p>", ["Prima", "Dopo"]),
        ("<p>casa<a href=#n><span>[1]</span></a> di Pisa<a href=n>2</a>, maggio<sup>3</sup>", ["casa di Pisa, maggio"]),
        ("<p>3 km<sup>2</sup> al capo <a href=#c>4</a>", ["3 km2 al capo 4"]),
        ("<p style='display: none'>no</p><video>no</video><b style='display:block'>uno</b>due", ["uno", "due"]),
    ],
)
def test_html_has_no_hidden_text_and_no_note_marks(read, page, expected):
    assert texts(read("a.html", page)) == expected


@pytest.mark.parametrize("encoding", ["iso-8859-15", "utf-16", "windows-1252"])
def test_xml_may_be_in_its_declared_encoding(read, encoding):
    xml = f'<?xml version="1.0" encoding="{encoding}"?><p>Però 5 €</p>'
    assert texts(read("a.xml", xml.encode(encoding))) == ["Però 5 €"]


def test_entities_are_expanded_within_bounds_and_never_fetched(read, tmp_path):
    assert texts(read("a.xml", '<!DOCTYPE p SYSTEM "no.dtd" [<!ENTITY copy "mia">]><p>casa &copy;</p>')) == ["casa mia"]
    (secret := tmp_path / "secret").write_text("parola")
    levels = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))
    for xml in (
        f'<!DOCTYPE p [<!ENTITY e SYSTEM "{secret.as_uri()}">]><p>&e;</p>',
        f'<!DOCTYPE p [<!ENTITY e0 "ciao">{levels}]><p>&e9;</p>',
        "<a>" * 5000 + "</a>" * 5000,
        "<a><b></a>",
    ):
        with pytest.raises(InputError, match=r"a\.xml, line 1: the XML cannot be read"):
            read("a.xml", xml)


def test_html_gives_what_a_reader_sees(read):
    page = """<!DOCTYPE html><title>Diario</title><meta name=author content=Anonimo><style>p {}</style>
    <nav>Home</nav><h1>Oggi</h1><p>Una <b>bel</b>la
      citt&agrave;<sup><a href=#1>1</a></sup><br>Poi<script>x()</script><ul><li>uno<li>due</ul>"""
    rows = read("a.html", page)
    assert texts(rows) == ["Oggi", "Una bella città\nPoi", "uno", "due"]
    assert (rows[0]["title"], rows[0]["author"]) == ("Diario", "Anonimo")
    with pytest.raises(InputError, match="the HTML cannot be read"):
        read("a.html", "<div>" * 5000 + "ciao")


def test_a_sentence_runs_over_subtitles(read):
    cues = "1\n00:00:01,000 --> 00:00:02,000\n<i>Vado a</i>\n\n2\n00:00:02,000 --> 00:00:03,500\n{\\an8}Roma.\n\n"
    cues += "3\n00:00:04,000 -> 00:00:05,000\n- Quando?\n- Nel\\N1999\n"
    expected = [
        {"time": "00:00:01.000", "text": "Vado a Roma."},
        {"time": "00:00:04.000", "text": "- Quando?\n- Nel 1999"},
    ]
    assert read("a.srt", cues) == read("a.txt", cues.replace("\n", "\r\n").encode("utf-16")) == expected
    with pytest.raises(InputError, match="has no cue"):
        read("a.srt", "Solo testo")


def test_webvtt_has_speakers_and_no_comments(read):
    cues = "WEBVTT\n\nuno\n00:01.000 --> 00:02.000 align:start\n<v Lei>Vieni\n\nNOTE a\nb\n\n"
    cues += "00:02.000 --> 00:03.000\n<v Lui>No"
    assert [(row["speaker"], row["text"]) for row in read("a.vtt", cues)] == [("Lei", "Vieni"), ("Lui", "No")]


def docx(body):
    wrap = '<w:document xmlns:w="urn:w">{}</w:document>'.format
    return zipped(
        {
            "_rels/.rels": "<Relationships/>",
            "docProps/core.xml": '<p xmlns:dc="urn:dc"><dc:creator>Anonimo</dc:creator></p>',
            "word/document.xml": wrap(body),
            "word/footnotes.xml": wrap("<w:p><w:t>Nota.</w:t></w:p>"),
        }
    )


@pytest.mark.parametrize("name", ["a.docx", "a"])
def test_word_is_read_with_its_changes_accepted(read, name):
    body = "<w:p>\n<w:r><w:t>Ca</w:t></w:r>\n<w:ins><w:t>sa</w:t></w:ins>"
    body += "<w:del><w:t>x</w:t></w:del><w:tab/><w:t>mia</w:t></w:p>"
    assert read(name, docx(body)) == [{"author": "Anonimo", "text": text} for text in ("Casa mia", "Nota.")]


def test_opendocument_has_its_notes_after_their_paragraph(read):
    content = "<d><p>Casa<note><note-citation>1</note-citation><p>Nota.</p></note><s/>mia</p><h>Fine</h></d>"
    assert texts(read("a.odt", zipped({"META-INF/manifest.xml": "", "content.xml": content}))) == [
        "Casa mia",
        "Nota.",
        "Fine",
    ]


def test_an_epub_is_read_in_the_order_of_its_spine(read):
    parts = {
        "META-INF/container.xml": '<c><rootfile full-path="o/c.opf"/></c>',
        "o/c.opf": '<p><title>Libro</title><item id="a" href="a.xhtml"/><item id="b" href="b%20b.xhtml"/>'
        '<itemref idref="b"/><itemref idref="a"/></p>',
        "o/a.xhtml": "<?xml version='1.0'?><html><head><title/><script src='x'/></head><body><p>Dopo</p></body></html>",
        "o/b b.xhtml": "<p>Però prima</p>",
    }
    expected = [("Libro", 1, "Però prima"), ("Libro", 2, "Dopo")]
    assert [tuple(row.values()) for row in read("a.epub", zipped(parts))] == expected
    with pytest.raises(InputError, match="DRM"):
        read("a.epub", zipped(parts | {"META-INF/encryption.xml": '<e><CipherReference URI="o/a.xhtml"/></e>'}))


@pytest.mark.parametrize("name", ["a.docx", "a.odt", "a.epub", "a.pdf"])
@pytest.mark.parametrize("content", [b"ciao", zipped({"x": "y"}), b"%PDF-1.4 ciao"])
def test_a_damaged_document_is_named(read, name, content):
    with pytest.raises(InputError, match=f"{name} is damaged"):
        read(name, content)


def test_an_archive_unpacks_only_so_far(read, monkeypatch):
    monkeypatch.setattr(packages, "DOCUMENT_LIMIT", 1000)
    with pytest.raises(InputError, match="unpacks to over 1,000 bytes"):
        read("a.docx", docx("<w:p/>" * 1000))


def pdf(pages):
    from matplotlib import rc_context
    from matplotlib.backends.backend_pdf import PdfPages
    from matplotlib.figure import Figure

    with rc_context({"pdf.fonttype": 42}), PdfPages(file := io.BytesIO(), metadata={"Author": "Anonimo"}) as book:
        for lines in pages:
            (figure := Figure()).text(0.05, 0.9, "\n".join(lines), va="top")
            book.savefig(figure)
    return file.getvalue()


def test_a_pdf_loses_its_running_heads_and_joins_its_pages(read):
    bodies = [
        ["Un titolo", "La prima riga arriva fino al margine e va a"],
        ["Roma sulla pagina dopo, dove continua per", "poco."],
        ["Ultimo paragrafo."],
    ]
    rows = read("a.pdf", pdf([["Il libro", *lines, f"- {page} -"] for page, lines in enumerate(bodies, 1)]))
    assert [(row["author"], row["page"], row["text"]) for row in rows] == [
        ("Anonimo", 1, "Un titolo"),
        ("Anonimo", 1, " ".join([bodies[0][1], *bodies[1]])),
        ("Anonimo", 3, "Ultimo paragrafo."),
    ]


def test_a_pdf_that_gives_no_text_is_refused_unless_it_is_one_of_a_folder(read, tmp_path, monkeypatch, capsys):
    with pytest.raises(InputError, match="no text layer"):
        read("a.pdf", pdf([[]]))
    assert read("a.pdf", pdf([[]]), folders=(tmp_path,)) == []
    assert "no text layer" in capsys.readouterr().err
    content = pdf([["Ciao"]])
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(ParlataError, match=r"\[documents\]"):
        read("a.pdf", content)
