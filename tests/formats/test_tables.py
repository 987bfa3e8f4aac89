import datetime
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from mathkin.errors import InputError
from mathkin.formats import archive, read_exercises, read_records, read_tables

MARKS = [["姓名", "第1题", "第2题"], ["张三", "1,5", "A"], ["李四", "", "B"]]


def cells(path, **options):
    (table,) = read_tables(path, **options)
    return [row.cells for row in table.rows]


def save_workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return book


@pytest.mark.parametrize(
    "text",
    [
        '姓名,第1题,第2题\n张三,"1,5",A\n李四,,B\n',
        "姓名;第1题;第2题\r\n张三;1,5;A\r\n李四;;B",
        "姓名\t第1题\t第2题\r张三\t1,5\tA\r李四\t\tB\r",
        '姓名, 第1题, 第2题\n\n张三, "1,5", A\n,,\n李四, , B\n',
        "sep=|\n姓名|第1题|第2题\n张三|1,5|A\n李四||B\n",
    ],
)
def test_a_mark_sheet_reads_alike_with_any_separator(tmp_path, text):
    (tmp_path / "marks.csv").write_bytes(text.encode())
    assert cells(tmp_path / "marks.csv") == MARKS


@pytest.mark.parametrize(
    ("stem", "encoding"),
    [
        *[("小明有5个苹果，吃了2个，还剩几个？", name) for name in ("gbk", "utf-8", "utf-8-sig", "utf-16")],
        (r"已知$$\frac{a}{b}=\frac{2}{3}$$，那么$$\frac{a+b}{b}$$的值是多少？", "gbk"),
        ("小明有5個蘋果，吃了2個，還剩幾個？", "big5"),
        *[("Tom’s café sells 3 × 4 buns for £5. What is ½?", name) for name in ("cp1252", "utf-8")],
        (r"Find ρ if $$\rho(x)=2x^2+3$$ and x ∈ [1,3].", "utf-8"),
    ],
)
def test_short_files_in_the_usual_encodings(tmp_path, stem, encoding):
    (tmp_path / "a.tsv").write_bytes(f"stem\tanswer\n{stem}\t3\n".encode(encoding))
    assert cells(tmp_path / "a.tsv")[1] == [stem, "3"]


def test_an_encoding_can_be_named(tmp_path):
    (tmp_path / "a.csv").write_bytes("Сколько?".encode("cp1251"))
    assert cells(tmp_path / "a.csv", encoding="windows-1251") == [["Сколько?"]]
    with pytest.raises(InputError, match="not text in utf-8"):
        read_tables(tmp_path / "a.csv", encoding="utf-8")
    with pytest.raises(InputError, match="not the name of an encoding"):
        read_tables(tmp_path / "a.csv", encoding="chinese-ish")


def test_rows_keep_their_line_numbers(tmp_path):
    (tmp_path / "a.csv").write_text('stem,answer\n\n"two\nlines",1\nlast,2\n')
    (table,) = read_tables(tmp_path / "a.csv")
    assert [row.number for row in table.rows] == [1, 3, 5]
    assert table.place(table.rows[2]).endswith("a.csv, line 5")


def test_workbook_cells_become_text(tmp_path):
    row = [3, 0.1 + 0.2, 1e-7, 123456789012, True, "007", datetime.time(7, 35), "#DIV/0!"]
    save_workbook(tmp_path / "a.xlsx", marks=[[], [None, *row]], empty=[])
    (table,) = read_tables(tmp_path / "a.xlsx")
    assert table.place(table.rows[0]).endswith("a.xlsx, sheet marks, row 2")
    assert table.rows[0].cells == [
        "",
        "3",
        "0.3",
        "0.0000001",
        "123456789012",
        "TRUE",
        "007",
        "07:35",
        "#DIV/0!",
    ]


def test_an_opendocument_sheet(tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in MARKS)
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as ods:
        ods.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        ods.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        ods.writestr("content.xml", f'<table:table table:name="marks">{rows}</table:table>')
    assert cells(tmp_path / "a.ods") == MARKS


def test_a_cell_merged_downwards_belongs_to_each_row(tmp_path):
    book = save_workbook(tmp_path / "a.xlsx", bank=[["知识点", "题目"], ["加法", "1+1=?"], [None, "2+2=?"]])
    book["bank"].merge_cells("A2:A3")
    book.save(tmp_path / "a.xlsx")
    assert [exercise.concepts for exercise in read_exercises(tmp_path / "a.xlsx")] == [["加法"], ["加法"]]


def test_a_merged_key_reads_as_typed_in_each_row(tmp_path):
    book = save_workbook(tmp_path / "a.xlsx", bank=[["stem", "answer"], ["1 of 4?", 0.25], ["2 of 8?"]])
    book["bank"]["B2"].number_format = "0%"
    book["bank"].merge_cells("B2:B3")
    book.save(tmp_path / "a.xlsx")
    assert [exercise.answer for exercise in read_exercises(tmp_path / "a.xlsx")] == ["25%", "25%"]


def test_every_sheet_of_questions_is_read_and_the_others_are_reported(tmp_path, caplog):
    sheets = {"notes": [["Fill in one row each"]], "a": [["题目"], ["1+1=?"]], "b": [["stem"], ["2+2=?"]]}
    save_workbook(tmp_path / "a.xlsx", **sheets)
    assert [exercise.stem for exercise in read_exercises(tmp_path / "a.xlsx")] == ["1+1=?", "2+2=?"]
    assert "left out sheet notes" in caplog.text


def test_the_content_decides_between_text_and_workbook(tmp_path):
    save_workbook(tmp_path / "really-a-workbook.csv", marks=MARKS)
    (tmp_path / "really-text.xls").write_text("\n".join("\t".join(row) for row in MARKS), "utf-8")
    assert cells(tmp_path / "really-a-workbook.csv") == cells(tmp_path / "really-text.xls") == MARKS


def test_records_of_a_mark_sheet_are_named_by_its_header(tmp_path):
    save_workbook(tmp_path / "a.xlsx", marks=[["三年级测验"], *MARKS])
    assert next(read_records(tmp_path / "a.xlsx")).fields == {"姓名": "张三", "第1题": "1,5", "第2题": "A"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b'stem,answer\n"never closed,1\nnext,2\n', "line 2: a cell is badly quoted"),
        ("a.csv", b"stem\n1+1\0\n", "line 2: has a NUL"),
        ("a.csv.gz", b"not gzip", "cannot be read"),
        ("a.xlsx", b"PK\x03\x04 cut short", "not a workbook"),
        ("a.xls", b"\xd0\xcf\x11\xe0 cut short", "not a workbook"),
        ("a.pdf", b"%PDF-1.7", "cannot read .pdf files"),
    ],
)
def test_an_unreadable_file_is_named_with_the_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_tables(tmp_path / name)


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    for path in (tmp_path / "missing.csv", tmp_path):
        with pytest.raises(InputError, match="cannot be read"):
            read_tables(path)


def test_the_size_limit_counts_unpacked_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_UNPACKED", 10_000)
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as workbook:
        workbook.writestr("xl/sharedStrings.xml", " " * 20_000)
    with pytest.raises(InputError, match="more than the limit"):
        read_tables(tmp_path / "a.xlsx")


def test_a_stray_cell_far_from_the_table_is_named(tmp_path):
    book = save_workbook(tmp_path / "a.xlsx", marks=MARKS)
    book["marks"]["XFD1300"] = "x"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="reaches row 1300 and column 16384"):
        read_tables(tmp_path / "a.xlsx")


@given(position=st.integers(0, 4000), junk=st.binary(max_size=8))
def test_a_damaged_workbook_is_read_whole_or_refused(tmp_path_factory, position, junk):
    path = tmp_path_factory.getbasetemp() / "damaged.xlsx"
    save_workbook(path, marks=MARKS)
    data = path.read_bytes()
    path.write_bytes(data[: 4 + position] + junk + data[4 + position + len(junk) :])
    try:
        assert cells(path) == MARKS
    except InputError as error:
        assert "damaged.xlsx" in str(error)


def test_superscripts_and_subscripts_are_kept(tmp_path):
    up, down = InlineFont(vertAlign="superscript", sz=9), InlineFont(vertAlign="subscript")
    bold = InlineFont(vertAlign="superscript", b=True)
    row = [
        CellRichText("计算 5", TextBlock(up, "2"), " + 1"),
        CellRichText("a", TextBlock(down, "n"), "=2", TextBlock(up, "1"), TextBlock(bold, "0")),
    ]
    save_workbook(tmp_path / "a.xlsx", bank=[row])
    expected = [["计算 5<sup>2</sup> + 1", "a<sub>n</sub>=2<sup>10</sup>"]]
    assert cells(tmp_path / "a.xlsx") == cells(tmp_path / "a.xlsx", as_typed=True) == expected


@pytest.mark.parametrize(
    ("value", "number_format", "key"),
    [
        (10 / 3, "0.00", "3.33"),
        (20 / 3, "#,##0", "7"),
        (2 / 3, "0.0%", "66.7%"),
        (0.125, "0.00", "0.125"),
        (2.5, "0.00_ ", "2.50"),
        (datetime.time(3, 4), "h:mm", "3:04"),
        (datetime.time(3, 4), "hh:mm", "03:04"),
        (datetime.timedelta(hours=25, minutes=30), "[h]:mm:ss", "25:30:00"),
    ],
)
def test_a_key_reads_as_the_sheet_shows_it(tmp_path, value, number_format, key):
    book = save_workbook(tmp_path / "a.xlsx", bank=[["stem", "answer"], ["How much?", value]])
    book["bank"]["B2"].number_format = number_format
    book.save(tmp_path / "a.xlsx")
    assert next(read_exercises(tmp_path / "a.xlsx")).answer == key


def test_dates_and_totals_are_noted(tmp_path):
    text = "题目,答案\na,1月2日\nb,02-Jan\nc,Jan-50\nd,2025/1/2\n合计多少元？,1/2\n合计,\nTotal: 5,"
    (tmp_path / "a.csv").write_bytes(text.encode())
    reading = read_exercises(tmp_path / "a.csv")
    assert len(list(reading)) == 5
    assert [note.skipped for note in reading.notes] == [False] * 4 + [True] * 2


def test_a_guessed_encoding_is_warned_of_once(tmp_path, caplog):
    (tmp_path / "a.txt").write_bytes("1. 小明有5个苹果，吃了2个，还剩几个？".encode("gbk"))
    list(read_exercises(tmp_path / "a.txt"))
    assert caplog.text.count("--encoding") == 1
