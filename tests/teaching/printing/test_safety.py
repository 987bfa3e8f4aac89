"""Nothing in an exercise runs, is loaded, or is taken for a document's own markup."""

# ruff: noqa: SIM905

import base64
import io
import zipfile
from html.parser import HTMLParser

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from mathkin import Exercise
from mathkin.teaching.printing import Sheet, render_sheets, text_html
from mathkin.teaching.printing.writing import pdf, typesetter

TAGS = """div span b i u s sup sub code table tr td img wbr math mi mn mo mtext mspace mrow mfrac msqrt mroot
    msub msup msubsup munder mover munderover mphantom mtable mtr mtd"""
ATTRIBUTES = """class role aria-label alt width src rowspan colspan displaystyle stretchy form lspace rspace
    mathvariant linethickness accent"""
ATTACKS = [
    "<script>alert(1)</script><img src=x onerror=alert(1)>",
    '<a href="javascript:alert(1)" style="background:url(a.png)">x</a><iframe src="a.html"></iframe>',
    "<math><mtext><table><mglyph><style><img src=x onerror=alert(1)>",
    r"$\text{</mtext><script>alert(1)</script>}$ &lt;script&gt;",
    '<svg onload="alert(1)"><script>alert(1)</script></svg>',
    '"] #panic("run") #read("secret.txt") \\" #panic() /* @label <x> `',
    r'$\text{") #panic("run") ("}$ $#panic("run")$ $a"); #panic(); ("$',
    '</w:t></w:r><w:fldSimple w:instr="INCLUDETEXT secret.txt"/>]]><!-- \x00\x0c&#12;\ud800',
    "{0} {.__class__} %s \U000f0001 &#xF0001;",
]


class Checker(HTMLParser):
    def handle_starttag(self, tag, attrs):
        assert tag in TAGS.split()
        for name, value in attrs:
            assert name in ATTRIBUTES.split()
            assert name != "src" or value.startswith("data:image/")


def png():
    stream = io.BytesIO()
    Image.new("RGB", (30, 20), "red").save(stream, "PNG")
    return stream.getvalue()


def everywhere(text):
    exercise = Exercise(text, options=[text, "1"], answer=text, analysis=text, tolerance=text)
    return Sheet([exercise], title=text, student=text, instructions=text)


@pytest.mark.parametrize("attack", ATTACKS, ids=range(len(ATTACKS)))
def test_markup_stays_text_in_every_format(attack):
    Checker().feed(text_html(attack))
    page = render_sheets(everywhere(attack), "html").data.decode()
    assert not any(tag in page for tag in ("<script", "<img", "<a ", "<iframe", "<svg"))
    # A call of panic would fail the document.
    assert render_sheets(everywhere(attack), "pdf").data.startswith(b"%PDF")
    word = docx.Document(io.BytesIO(render_sheets(everywhere(attack), "docx").data))
    assert "<w:fldSimple" not in word.element.xml


def test_typst_prints_its_own_markup_as_text(monkeypatch):
    sources = []
    monkeypatch.setattr(pdf, "compiled", lambda source, *_: sources.append(source) or b"")
    render_sheets(Sheet([Exercise('#read("a") *b* // c')]), "pdf")
    assert r'#"#read(\u{22}a\u{22}) *b* // c";' in sources[0]


def test_no_file_is_loaded_from_the_disk(tmp_path, monkeypatch):
    file = tmp_path / "secret.png"
    file.write_bytes(png())
    monkeypatch.chdir(tmp_path)
    drawing = f'<svg xmlns="http://www.w3.org/2000/svg"><image href="{file}" width="9" height="9"/></svg>'
    entity = f'<!DOCTYPE svg [<!ENTITY e SYSTEM "{file.as_uri()}">]><svg><text>&e;</text></svg>'
    styled = f"<svg><style>@import '{file.as_uri()}';</style></svg>"
    references = [f'<img src="{address}">' for address in (file, file.name, file.as_uri(), "a.svg", "b.svg")]
    references += [f"![x]({file})", rf"\includegraphics{{{file}}}", drawing, styled]
    pictures = {"a.svg": drawing.encode(), "b.svg": entity.encode()}
    sheet = Sheet([Exercise(reference, pictures=pictures) for reference in references])

    printed = {name: render_sheets(sheet, name) for name in ("html", "pdf", "docx")}

    assert all(len(one.notes) == len(references) for one in printed.values())
    assert b"<img" not in printed["html"].data
    assert b"/Subtype/Image" not in printed["pdf"].data.replace(b" ", b"")
    with zipfile.ZipFile(io.BytesIO(printed["docx"].data)) as word:
        assert not [name for name in word.namelist() if "media" in name]
        assert b"External" not in word.read("word/_rels/document.xml.rels")


def test_typst_can_read_nothing_outside_its_folder(tmp_path):
    (tmp_path / "secret.txt").write_text("x")
    with pytest.raises(typesetter.typst.TypstError):
        typesetter.compiled(f'#read("{(tmp_path / "secret.txt").as_posix()}")', {}, "pdf")


def test_an_address_is_shown_and_not_linked():
    assert text_html('<img src="https://example.invalid/a.png">') == (
        '<code class="mk-source">[picture: https://example.invalid/a.png]</code>'
    )


def test_an_inlined_picture_is_taken_for_what_it_is_and_not_for_what_it_says():
    def inlined(kind, data):
        return text_html(f'<img src="data:{kind};base64,{base64.b64encode(data).decode()}">')

    assert 'src="data:image/png;base64,' in inlined("text/html", png())
    assert "<img" not in inlined("image/png", b"<html><script>alert(1)</script></html>")


pieces = st.sampled_from(
    [
        *"$${}^_\\&~<>\"'()[]#%/ \n1x米",
        *r"\( \) \[ \] \frac \sqrt \text{ \textbf{ \left( \right. \\ \begin{cases} \end{cases}".split(),
        *r"\begin{tabular}{cc} \end{tabular} <table> <tr> <td> </td> </table> <b> </b> <li> <ol> <p>".split(),
        *[
            "<td rowspan=2>",
            "<td colspan=3>",
            "<sup>",
            "<math>",
            "<mfrac>",
            "<img src=a>",
            "&#12;",
            "&#xF0001;",
        ],
    ]
)
soup = st.lists(pieces | st.text(max_size=2), max_size=25).map("".join)


@given(soup)
@settings(max_examples=400)
def test_any_text_gives_safe_html(text):
    Checker().feed(text_html(text, {"a": png()}))


@given(st.lists(soup, min_size=10, max_size=10))
@settings(max_examples=15)
def test_no_text_fails_a_sheet(texts):
    sheet = Sheet([Exercise(text, options=[text], analysis=text, pictures={"a": png()}) for text in texts])
    assert render_sheets(sheet, "pdf").data.startswith(b"%PDF")
    assert docx.Document(io.BytesIO(render_sheets(sheet, "docx").data)).paragraphs
