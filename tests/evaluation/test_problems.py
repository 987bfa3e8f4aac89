"""Model-written rows in the layouts that the data sets are published in."""

import json

import pytest

from mathkin import InputError
from mathkin.evaluation.equations import read_equation
from mathkin.evaluation.problems import read_problems
from mathkin.text.expression import write


def lines(*rows, indent=None):
    return "".join(json.dumps(row, ensure_ascii=False, indent=indent) + "\n" for row in rows)


def chinese(number, text, equation, answer):
    return {
        "id": number,
        "original_text": text,
        "segmented_text": " ".join(text),
        "equation": equation,
        "ans": answer,
    }


CHINESE = [
    chinese("1", "绳子长3米，用去(1/2)，还剩多少米？", "x=3*(1-(1/2))", "1((1)/(2))"),
    chinese("2", "一本书看了35%，还剩多少没看？", "x=1-35%", "65%"),
]
READ_CHINESE = [
    (CHINESE[0]["original_text"], "1.5", "3 × (1 - 1 ÷ 2)"),
    (CHINESE[1]["original_text"], "65%", "1 - 0.35"),
]
MAWPS = [
    {
        "iIndex": 1,
        "sQuestion": " Jo 's hat cost $ 9.0 . What is left of 20 ?",
        "lEquations": ["9.0+X=20.0"],
        "lSolutions": [11.0],
    },
    {"iIndex": 2, "sQuestion": "Find both .", "lEquations": ["x+y=3", "x-y=1"], "lSolutions": [2.0, 1.0]},
]
SVAMP = [
    {
        "ID": "chal-1",
        "Body": "Al has 7 pens",
        "Question": "How many after losing 4?",
        "Equation": "( 7.0 - 4.0 )",
        "Answer": 3.0,
        "Type": "Subtraction",
    }
]
GSM8K = [
    {
        "question": "Q1",
        "answer": "She has 3*400=<<3*400=1200>>1,200.\nThen <<1200-50=1150>>1,150.\n#### 1,150",
    },
    {"question": "Q2", "answer": "It is <<2*3=6>>6, and one more is 7.\n#### 7"},
]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("Math_23K.json", lines(*CHINESE, indent=4), READ_CHINESE),
        ("Math_23K.json", lines(*CHINESE, indent=4).replace("\n", "\r\n"), READ_CHINESE),
        ("test.ape.json", lines(*CHINESE), READ_CHINESE),
        (
            "MAWPS.json",
            json.dumps(MAWPS, indent=2),
            [("Jo's hat cost $9.0. What is left of 20?", "11.0", "20 - 9"), ("Find both.", "2.0, 1.0", None)],
        ),
        (
            "SVAMP.json",
            json.dumps(SVAMP, indent=4),
            [("Al has 7 pens. How many after losing 4?", "3.0", "7 - 4")],
        ),
        ("test.jsonl", lines(*GSM8K), [("Q1", "1150", "3 × 400 - 50"), ("Q2", "7", None)]),
        ("sheet.csv", "题目,算式,答案\n甲,3×8,\n乙,,5\n", [("甲", "24", "3 × 8"), ("乙", "5", None)]),
        ("sheet.csv", "Question,Equation \nOne,=6/4\n", [("One", "1.5", "6 ÷ 4")]),
    ],
)
def test_each_layout_gives_text_answer_and_equation(tmp_path, name, text, expected):
    (tmp_path / name).write_bytes(text.encode())
    read = [row.exercise for row in read_problems(tmp_path / name)]
    equations = [row.extra["equation"] and write(read_equation(row.extra["equation"])) for row in read]
    assert [
        (row.stem, row.answer, equation) for row, equation in zip(read, equations, strict=True)
    ] == expected


def test_a_broken_object_of_many_is_named_by_its_line(tmp_path):
    (tmp_path / "a.json").write_text(lines(*CHINESE, indent=4).replace('"65%"', "65%"), encoding="utf-8")
    with pytest.raises(InputError, match="line 13"):
        read_problems(tmp_path / "a.json")
