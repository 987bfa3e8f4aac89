import io
import re
import struct
import sys
import zipfile

import docx
import pytest
import typst
from PIL import Image
from pypdf import PdfReader

from mathkin import Exercise, normalize, read_exercises
from mathkin.errors import InputError, MissingExtraError
from mathkin.teaching.printing import MAX_QUESTIONS, Sheet, installed_formats, render_sheets, write_sheets
from mathkin.teaching.printing.writing import pdf, pdf_parts, typesetter

FORMATS = ("html", "pdf", "docx")
CHINESE = [
    Exercise(r"计算$\frac{1}{2}+\sqrt{x}$的值是多少？", answer="7531", analysis="先通分"),
    Exercise("哪个数最大？", options=["11", "22", "33", "44"], answer="D"),
]
ENGLISH = [
    Exercise("How many legs have 3 cats?", answer="12", tolerance="1", extra={"also accepted": ["twelve"]})
]


def picture(kind, size=(120, 90), **options):
    stream = io.BytesIO()
    Image.new("RGB", size, "red").save(stream, kind, **options)
    return stream.getvalue()


def page_text(sheets, **options):
    page = render_sheets(sheets, "html", **options).data.decode()
    return " ".join(re.sub("<[^>]*>", " ", page.partition("<body>")[2]).split())


def word_part(data, name="word/document.xml"):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return archive.read(name).decode()


def page_count(data):
    return len(re.findall(rb"/Type ?/Page\b", data))


def test_a_sheet_has_the_language_of_its_exercises():
    assert page_text(Sheet(CHINESE, student="李明")).startswith("数学练习 姓名： 李明 班级： 日期： 1. 计算")
    assert page_text(Sheet(ENGLISH)).startswith("Mathematics practice Name: Class: Date: 1. How many")
    assert page_text(Sheet(ENGLISH, language="zh", title="Unit 3")).startswith("Unit 3 姓名：")


def test_the_key_gives_answers_options_and_working():
    assert page_text(Sheet(CHINESE), part="key") == "数学练习 参考答案 1. 7531 解析： 先通分 2. D 44"
    assert page_text(Sheet(ENGLISH), part="key").endswith("1. 12 ± 1 Also accepted: twelve")


@pytest.mark.parametrize(
    ("options", "answer", "expected"),
    [
        (["4", "5"], "5", "B 5"),
        (["4", "5", "6"], "AC", "AC"),
        (["B", "A"], "B", "B"),
        (["4", "5"], "", "(no answer given)"),
    ],
)
def test_the_key_names_an_option_only_where_it_is_certain(options, answer, expected):
    assert page_text(Sheet([Exercise("Which?", options=options, answer=answer)]), part="key").endswith(
        f"1. {expected}"
    )


def test_the_questions_alone_hold_no_trace_of_the_key(monkeypatch):
    sources = []
    monkeypatch.setattr(pdf, "compiled", lambda source, *_: sources.append(source) or b"")
    for part, has_key in (("questions", False), ("both", True)):
        page, _, word = (render_sheets(Sheet(CHINESE), name, part=part).data for name in FORMATS)
        for text in (page.decode(), sources[-1], word_part(word)):
            assert ("7531" in text, "先通分" in text) == (has_key, has_key)


def test_each_student_has_pages_of_their_own_and_the_keys_come_last():
    sheets = [Sheet(CHINESE, student=name) for name in ("甲", "乙", "丙")]
    assert page_count(render_sheets(sheets, "pdf", part="questions").data) == 3
    assert page_count(render_sheets(sheets, "pdf").data) == 4
    word = docx.Document(io.BytesIO(render_sheets(sheets, "docx").data))
    assert [section.footer.paragraphs[0].text.strip() for section in word.sections] == ["甲", "乙", "丙", ""]
    page = render_sheets(sheets, "html").data.decode()
    assert re.findall('<section class="([a-z]+)"', page) == ["sheet"] * 3 + ["key"] * 3


def pdf_pages(sheets, **options):
    reader = PdfReader(io.BytesIO(render_sheets(sheets, "pdf", **options).data))
    assert reader.metadata.title == "Mathematics practice"
    return [page.extract_text() for page in reader.pages]


def test_a_class_in_parts_has_the_same_pages(monkeypatch):
    sheets = [Sheet(ENGLISH * 3, student=f"Pupil {number}") for number in range(5)]
    whole = pdf_pages(sheets, part="questions")
    monkeypatch.setattr(pdf_parts, "_PART", 1200)
    assert pdf_pages(sheets, part="questions") == whole


def test_a_sheet_in_parts_keeps_its_questions_and_page_numbers(monkeypatch):
    monkeypatch.setattr(pdf_parts, "_PART", 1200)
    pages = pdf_pages(Sheet(ENGLISH * 30), part="questions", working_room=False)
    assert len(pages) > 2
    assert [page.split()[-1] for page in pages] == [str(number + 1) for number in range(len(pages))]
    assert re.findall(r"(\d+)\. ?How", " ".join(pages)) == [str(number + 1) for number in range(30)]


def test_a_flaw_is_noted_on_every_sheet_that_has_it():
    one = Exercise('<img src="a.png">')
    shown = Exercise(one.stem, pictures={"a.png": picture("PNG")})
    notes = render_sheets([Sheet([one]), Sheet([shown]), Sheet([one])], "html").notes
    assert [note.partition(",")[0] for note in notes] == ["Sheet 1", "Sheet 3"]


def test_working_room_can_be_left_out():
    sheet = Sheet(ENGLISH * 20)
    assert page_count(render_sheets(sheet, "pdf", part="questions").data) > 2
    assert page_count(render_sheets(sheet, "pdf", part="questions", working_room=False).data) == 1


@pytest.mark.parametrize(
    ("length", "count", "columns"), [(2, 4, 4), (2, 5, 5), (12, 4, 2), (12, 3, 1), (30, 4, 1)]
)
def test_options_go_side_by_side_where_they_fit(length, count, columns):
    sheet = Sheet([Exercise("?", options=["米" * length] * count)])
    assert f"--columns: {columns}" in render_sheets(sheet, "html").data.decode()


def test_a_word_sheet_reads_back_with_its_equations_and_options(tmp_path):
    write_sheets(tmp_path / "a.docx", Sheet(CHINESE), part="questions")
    assert word_part((tmp_path / "a.docx").read_bytes()).count("<m:oMath>") == 1
    read = list(read_exercises(tmp_path / "a.docx"))
    assert [normalize(one.stem) for one in read] == [normalize(one.stem) for one in CHINESE]
    assert read[1].options == CHINESE[1].options


def test_a_pdf_embeds_the_chinese_font_that_comes_with_the_extra():
    printed = render_sheets(Sheet(CHINESE), "pdf")
    assert b"NotoSerifSC" in printed.data
    assert printed.notes == []


def test_a_character_that_no_font_has_is_reported():
    (note,) = render_sheets(Sheet([Exercise("一\u0378二")]), "pdf").notes
    assert note.endswith("printed as boxes: \u0378 (U+0378)")


def test_missing_chinese_fonts_are_an_error(monkeypatch):
    without = typst.Fonts(include_system_fonts=False)
    monkeypatch.setattr(typst, "Fonts", lambda **_: without)
    with pytest.raises(MissingExtraError, match="Chinese fonts"):
        typesetter._fonts.__wrapped__()


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "BMP", "WEBP", "SVG"])
def test_pictures_are_in_every_format(kind):
    data = b'<svg viewBox="0 0 120 90"><circle r="9"/></svg>' if kind == "SVG" else picture(kind)
    sheet = Sheet([Exercise('See <img src="a%20b">', pictures={"a b": data})])
    page, document, word = (render_sheets(sheet, name) for name in FORMATS)
    assert page.notes == document.notes == word.notes == []
    assert b'width="120" src="data:image/' in page.data
    assert kind == "SVG" or b"/Subtype/Image" in document.data.replace(b" ", b"")
    assert docx.Document(io.BytesIO(word.data)).inline_shapes[0].width.pt == 90


def test_a_picture_has_the_width_asked_for_if_it_fits_the_page():
    files = {"a": picture("PNG", (4000, 1000))}
    sheet = Sheet([Exercise('<img src="a" width="200">', pictures=files), Exercise("![](a)", pictures=files)])
    assert re.findall(rb'width="(\d+)"', render_sheets(sheet, "html").data) == [b"200", b"533"]


def test_a_metafile_is_kept_for_word_and_reported_for_the_others():
    metafile = (
        struct.pack("<IH4hHIH", 0x9AC6CDD7, 0, 0, 0, 1440, 720, 1440, 0, 0) + b"\x01\x00\t\x00" + bytes(40)
    )
    sheet = Sheet([Exercise('<img src="a.wmf">', pictures={"a.wmf": metafile})])
    assert "image1.wmf" in word_part(render_sheets(sheet, "docx").data, "word/_rels/document.xml.rels")
    assert "only a Word sheet" in render_sheets(sheet, "pdf").notes[0]


@pytest.mark.parametrize("name", FORMATS)
def test_flaws_are_noted_by_student_and_question(name):
    flawed = Exercise(
        '<img src="a"> [asy]dot((0,0));[/asy]', analysis=r"$\nosuch$", pictures={"a": picture("PNG")[:60]}
    )
    assert render_sheets(Sheet([*ENGLISH, flawed], student="Ann"), name).notes == [
        'Ann, question 2: the picture "a" is missing or cannot be read, and is shown by its name',
        "Ann, question 2: a drawing is given only as source code, and is left out",
        r'Ann, question 2, key: the formula "\nosuch" cannot be typeset, and is shown as its source',
    ]


def test_what_is_too_wide_for_the_page_is_noted():
    terms = "+".join(map(str, range(100, 130)))
    sheet = Sheet([Exercise(f"${terms}$"), Exercise(rf"$\sqrt{{{terms}}}$")])
    (note,) = render_sheets(sheet, "pdf").notes
    assert note == "Question 2: a formula, table or number may be too wide for the page"


def test_a_file_is_not_overwritten_unless_asked(tmp_path):
    path = tmp_path / "a.HTML"
    path.write_text("mine")
    with pytest.raises(InputError, match="already exists"):
        write_sheets(path, Sheet(ENGLISH))
    assert path.read_text() == "mine"
    assert write_sheets(path, Sheet(ENGLISH), overwrite=True) == []
    assert "3 cats" in path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "sheets", "options", "message"),
    [
        ("a.txt", Sheet(ENGLISH), {}, "end its name with"),
        ("a.pdf", [], {}, "no sheet"),
        ("a.pdf", Sheet([], student="Ann"), {}, "for Ann has no exercises"),
        ("a.pdf", Sheet(ENGLISH * (MAX_QUESTIONS + 1)), {}, "the limit is 5,000"),
        ("a.pdf", Sheet(ENGLISH), {"paper": "a3"}, "paper must be one of a4, letter"),
        ("a.pdf", Sheet(ENGLISH, language="fr"), {}, "language must be one of"),
    ],
)
def test_bad_requests_are_refused(tmp_path, name, sheets, options, message):
    with pytest.raises(InputError, match=message):
        write_sheets(tmp_path / name, sheets, **options)
    assert not list(tmp_path.iterdir())


def test_without_the_extra_html_works_and_the_others_name_the_install_line(monkeypatch):
    for name in ("pdf", "typesetter", "word", "word_content"):
        monkeypatch.delitem(sys.modules, f"mathkin.teaching.printing.writing.{name}", raising=False)
    for name in ("typst", "docx"):
        monkeypatch.setitem(sys.modules, name, None)
    assert installed_formats() == ["html"]
    assert render_sheets(Sheet(CHINESE), "html").data
    for name in ("pdf", "docx"):
        with pytest.raises(MissingExtraError, match=r"\[documents\]"):
            render_sheets(Sheet(CHINESE), name)
