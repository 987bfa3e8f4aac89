"""Moodle XML and QTI, loose and zipped. The questions are model-written."""

import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathkin import Exercise, InputError, grade, normalize, read_exercises
from mathkin.formats import archive
from mathkin.formats.quiz.formulas import calculate


@pytest.fixture
def read(tmp_path):
    def read(content, name="quiz.xml"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        reading = read_exercises(tmp_path / name)
        return list(reading), reading.notes

    return read


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as package:
        for name, content in members.items():
            package.writestr(name, content)
    return stream.getvalue()


def moodle(kind, stem, rest=""):
    text = f"<questiontext><text><![CDATA[{stem}]]></text></questiontext>"
    return f'<quiz><question type="{kind}">{text}{rest}</question></quiz>'


def answer(text, credit=100, rest=""):
    return f'<answer fraction="{credit}"><text>{text}</text>{rest}</answer>'


def qti1(response, *tests):
    conditions = "".join(
        f"<respcondition><conditionvar>{test}</conditionvar><setvar>100</setvar></respcondition>"
        for test in tests
    )
    return (
        '<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2"><item ident="q"><presentation>'
        f"<material><mattext>Which?</mattext></material>{response}</presentation>"
        f"<resprocessing>{conditions}</resprocessing></item></questestinterop>"
    )


def labels(cardinality, *texts):
    choices = "".join(
        f'<response_label ident="{text}"><material><mattext>{text}</mattext></material></response_label>'
        for text in texts
    )
    return (
        f'<response_lid rcardinality="{cardinality}"><render_choice>{choices}</render_choice></response_lid>'
    )


def qti2(kind, key, body, processing="", name="q"):
    return (
        f'<assessmentItem xmlns="http://www.imsglobal.org/xsd/imsqti_v2p1" identifier="{name}">'
        f'<responseDeclaration identifier="R" baseType="{kind}"><correctResponse><value>{key}</value>'
        f"</correctResponse></responseDeclaration><itemBody>{body}</itemBody>"
        f"<responseProcessing>{processing}</responseProcessing></assessmentItem>"
    )


ENTRY = 'How much? <textEntryInteraction responseIdentifier="R"/>'
COMPARED = '<variable identifier="R"/><correct identifier="R"/>'
CENTIMETRES = "<units><unit><multiplier>1</multiplier><unit_name>cm</unit_name></unit></units>"
VALUES = (
    "<dataset_definitions><dataset_definition><name><text>a</text></name><dataset_items><dataset_item>"
    "<value>-20.0</value></dataset_item></dataset_items></dataset_definition></dataset_definitions>"
)
RELATIVE = "<tolerance>0.01</tolerance><tolerancetype>1</tolerancetype>"
CASES = [
    (
        moodle("numerical", "How long?", answer(150, rest="<tolerance>1</tolerance>") + CENTIMETRES),
        "1.51 m",
        "150 m",
    ),
    (moodle("numerical", "How much?", answer("*", 0) + answer("2,5")), "2.5", "25"),
    (moodle("truefalse", "1 is prime.", answer("true", 0) + answer("false")), "F", "T"),
    (
        moodle(
            "multichoice", "Even?", "<single>false</single>" + answer(2, 50) + answer(3, -50) + answer(4, 50)
        ),
        "AC",
        "C",
    ),
    (moodle("calculated", "Square {a}.", answer("pow({a}, 2)", rest=RELATIVE) + VALUES), "404", "405"),
    (moodle("calculatedmulti", "Third?", answer("{={a}/3}") + answer("{a}", 0) + VALUES), "-6.67", "-20"),
    (moodle("cloze", "2+3={1:NM:=5:0~%50%6}, which is {1:MC:even~=odd#Yes}."), "5; odd", "5; even"),
    (
        qti1(
            "<response_str/>",
            "<or><varequal>7</varequal><and><vargte>6</vargte><varlte>8</varlte></and></or>",
        ),
        "8",
        "9",
    ),
    (qti1(labels("Single", 1, 2), "<varequal>2</varequal>"), "B", "A"),
    (
        qti1(
            labels("Multiple", 1, 2, 3),
            "<and><varequal>1</varequal><not><varequal>2</varequal></not><varequal>3</varequal></and>",
        ),
        "AC",
        "ABC",
    ),
    (
        qti2("float", 50, ENTRY, f'<equal toleranceMode="relative" tolerance="2">{COMPARED}</equal>'),
        "51",
        "52",
    ),
    (
        qti2("float", 5, ENTRY, f'<equal toleranceMode="absolute" tolerance="0 1">{COMPARED}</equal>'),
        "6",
        "4.9",
    ),
    (qti2("float", 3.14159, ENTRY, f'<equalRounded figures="3">{COMPARED}</equalRounded>'), "3.14", "3.15"),
]


@pytest.mark.parametrize(("content", "right", "wrong"), CASES, ids=range(len(CASES)))
def test_keys_mark_as_their_authors_meant(read, content, right, wrong):
    (exercise,), _ = read(content)
    assert grade(exercise, right).verdict == "correct"
    assert grade(exercise, wrong).verdict != "correct"


def test_a_calculated_question_keeps_its_latex_and_says_what_it_lost(read):
    (exercise,), (note,) = read(
        moodle("calculated", r"\frac{1}{b} of {a} is {={a}/2}", answer("{a}") + VALUES)
    )
    assert exercise.stem == r"\frac{1}{b} of -20 is -10"
    assert "first set of values" in note.cause


@pytest.mark.parametrize(
    "formula", ["9**9**9", "1/0", "2^3", "{b}", "open('x')", "().__class__", "-" * 999 + "x"], ids=range(7)
)
def test_a_formula_is_only_ever_bounded_arithmetic(formula):
    with pytest.raises(InputError, match="cannot be worked out"):
        calculate(formula, {})


def test_options_whose_pictures_share_a_name_keep_their_own(read):
    picture = '&lt;img src="@@PLUGINFILE@@/a%20b.png"&gt;'
    options = [
        answer(picture, credit, f'<file name="a b.png" path="/">{data}</file>')
        for credit, data in ((100, "AQ=="), (0, "Ag=="))
    ]
    (exercise,), notes = read(moodle("multichoice", "Which?", "".join(options)))
    assert [exercise.pictures[option.split('"')[1]] for option in exercise.options] == [b"\1", b"\2"]
    assert not notes


def test_mathml_keeps_its_brackets_and_choices_leave_the_stem(read):
    body = (
        '<choiceInteraction responseIdentifier="R"><prompt>Is 1 in <m:math xmlns:m="http://www.w3.org/1998/Math/MathML">'
        '<m:mfenced open="[" close=")"><m:mn>0</m:mn><m:mn>1</m:mn></m:mfenced></m:math>?</prompt>'
        '<simpleChoice identifier="y">1 &lt; 2</simpleChoice>'
        '<simpleChoice identifier="n">no</simpleChoice></choiceInteraction>'
    )
    (exercise,), _ = read(qti2("identifier", "n", body))
    assert normalize(exercise.stem) == normalize("Is 1 in $[0,1)$?")
    assert (exercise.options, exercise.answer) == (["1 < 2", "no"], "B")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (moodle("stack", "Differentiate {@f@}."), "type 'stack'"),
        (moodle("numerical", "How much?", answer("many")), "expected a number"),
        (qti1(labels("Ordered", 1, 2)), "not ordering"),
        (qti2("identifier", "a", "Order. <orderInteraction/>"), "orderInteraction"),
    ],
    ids=range(4),
)
def test_a_question_that_cannot_be_an_exercise_is_skipped_with_its_place(read, content, cause):
    exercises, (note,) = read(content)
    assert not exercises and note.skipped
    assert note.place.endswith("quiz.xml, question 1") and cause in note.cause


def test_a_package_is_read_in_its_manifests_order_with_its_pictures(read, tmp_path):
    (tmp_path / "secret.png").write_bytes(b"outside")
    members = {
        "items/a.xml": qti2("string", "x", f'<img src="../images/f.png"/>{ENTRY}', name="a"),
        "items/b.xml": qti2("string", "y", f'<img src="{tmp_path}/secret.png"/>{ENTRY}', name="b"),
        "images/f.png": b"inside",
        "__MACOSX/items/._a.xml": b"\0\5",
        "imsmanifest.xml": '<manifest><file href="items/b.xml"/><file href="items/a.xml"/></manifest>',
    }
    exercises, (note,) = read(zipped(members), "quiz.zip")
    assert [(e.id, list(e.pictures.values())) for e in exercises] == [("b", []), ("a", [b"inside"])]
    assert "items/b.xml" in note.place and "secret.png" in note.cause


def test_chinese_xml_in_gbk(read):
    content = '<?xml version="1.0" encoding="GBK"?>' + moodle("essay", "说一说什么是分数。")
    exercises, (note,) = read(content.encode("gbk"))  # So short a file leaves its encoding in doubt.
    assert (exercises, note.skipped) == ([Exercise("说一说什么是分数。")], False)


def test_a_doctype_is_allowed_but_never_fetched(read, tmp_path):
    (tmp_path / "quiz.dtd").write_text("not a DTD <")
    assert read(f'<!DOCTYPE quiz SYSTEM "{tmp_path}/quiz.dtd">' + moodle("essay", "Why?"))[0] == [
        Exercise("Why?")
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.xml",
            '<!DOCTYPE q [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><quiz>&b;</quiz>',
            "declares an XML entity",
        ),
        ("a.xml", '<!DOCTYPE q [<!ENTITY a SYSTEM "other.txt">]><quiz>&a;</quiz>', "declares an XML entity"),
        ("a.xml", "<quiz>" + "<a>" * 200, "over the limit for XML"),
        ("a.xml", "<quiz><question></quiz>", "not well-formed XML.*line 1"),
        ("a.xml", "<svg/>", "neither Moodle XML nor QTI"),
        ("a.xml", "<quiz/>", "has no questions"),
        ("a.zip", zipped({"photo.png": "x"}), "has no questions"),
        ("a.zip", zipped({"a.xml": " " * 2 * archive.SMALL}), "200 times its size"),
        ("a.xlsx", zipped({"xl/sharedStrings.xml": " " * 2 * archive.SMALL}), "200 times its size"),
        ("a.zip", "PK cut short", "not a zip archive"),
    ],
    ids=range(10),
)
def test_an_unsafe_or_foreign_file_is_refused(read, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(content, name)


def test_an_archive_that_understates_its_size_is_refused(read):
    data = bytearray(zipped({"a.xml": " " * 100_000}))
    size_at = data.index(b"PK\1\2") + 24
    data[size_at : size_at + 4] = (10).to_bytes(4, "little")
    with pytest.raises(InputError, match="damaged"):
        read(bytes(data), "a.zip")


@given(
    st.sampled_from([case[0] for case in CASES]),
    st.integers(0, 700),
    st.integers(0, 12),
    st.sampled_from(["", "0", "-", "e999", "*", "{"]),
)
def test_a_damaged_quiz_gives_questions_notes_or_an_error(tmp_path_factory, content, at, cut, junk):
    path = tmp_path_factory.getbasetemp() / "damaged.xml"
    path.write_text(content[:at] + junk + content[at + cut :])
    reading = read_exercises(path)
    try:
        assert list(reading) or reading.notes
    except InputError as error:
        assert path.name in str(error)
