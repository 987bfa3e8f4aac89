"""The names that people give to the columns of an exercise file."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from mathkin.errors import InputError

# Where a file has several names for one field, the earliest here wins and the others are kept as extras.
_NAMES = {
    "stem": (
        "stem 题干 題幹 questiontext questionstem problemtext 题目内容 題目內容 试题内容 question 题目 題目 "
        "problem 试题 試題 问题 問題 exercise 习题 習題 questions problems exercises prompt text 内容 內容"
    ),
    "id": "id questionid exerciseid problemid qid 题目id 试题id 题目编号 试题编号 编号 編號 题号 題號",
    "options": "options choices 选项 選項 备选项 option",
    "answer": (
        "answer 答案 correctanswer 正确答案 正確答案 标准答案 標準答案 参考答案 參考答案 answerkey key "
        "correctoption 正确选项 correct answers ans"
    ),
    "analysis": "analysis 解析 答案解析 题目解析 试题解析 详解 詳解 explanation solution 解答 rationale 分析",
    "concepts": (
        "concepts concept 知识点 知識點 考点 考點 knowledgepoints knowledgepoint topics topic skills skill "
        "tags 标签 標籤"
    ),
    "tolerance": "tolerance 容差 允许误差 允許誤差 误差 誤差",
}
_FIELDS = {name: (field, rank) for field, names in _NAMES.items() for rank, name in enumerate(names.split())}
_REMARK = re.compile(r"(?<=.)[(\[【][^)\]】]*[)\]】]")
_OPTION = re.compile(r"(?:option|choice|选项|選項)(?:([a-j])|([1-9]))|([a-j])(?:选项|選項)?")
_NUMBERED_KEY = re.compile(r"correct(?:answer)?[1-9]")
_LONGEST_NAME = 80


def plain_name(name: str) -> str:
    """Drop case, spacing, punctuation and remarks: "Question_Text*" and "选项（JSON）" are usual names."""
    if len(name) > _LONGEST_NAME:
        return ""
    return re.sub(r"[\W_]", "", _REMARK.sub("", unicodedata.normalize("NFKC", name).casefold()))


def known_fields(names: Iterable[str]) -> set[str]:
    """Return the `Exercise` fields that these names stand for."""
    return {_FIELDS[plain][0] for plain in map(plain_name, names) if plain in _FIELDS}


@lru_cache(maxsize=64)
def field_columns(names: tuple[str, ...]) -> dict[str, str]:
    """Return, for each `Exercise` field that has a column among `names`, that column's name."""
    known = [(*_FIELDS[plain], name) for name in names if (plain := plain_name(name)) in _FIELDS]
    columns: dict[str, str] = {}
    for field, _, name in sorted(known, key=lambda entry: entry[1]):
        columns.setdefault(field, name)
    return columns


@lru_cache(maxsize=64)
def option_columns(names: tuple[str, ...]) -> tuple[str, ...]:
    """Return the columns that hold one option each (A, B, …; 选项A; Option 1), in the options' order."""
    by_position: dict[int, str] = {}
    for name in names:
        if match := _OPTION.fullmatch(plain_name(name)):
            position = int(match[2]) - 1 if match[2] else ord(match[1] or match[3]) - ord("a")
            by_position.setdefault(position, name)
    count = next(position for position in range(len(names) + 1) if position not in by_position)
    return tuple(by_position[position] for position in range(count)) if count > 1 else ()


@lru_cache(maxsize=64)
def key_columns(names: tuple[str, ...]) -> tuple[str, ...]:
    """Return the columns that hold one accepted answer each: Correct1, Correct2 and so on."""
    return tuple(name for name in names if _NUMBERED_KEY.fullmatch(plain_name(name)))


@dataclass(frozen=True, slots=True, eq=False)  # Hashed by identity, to be the key of a cache.
class NamedColumns:
    """The columns that a user has named.

    Attributes:
        fields: For each field, its columns: none, one or, for options, several.
    """

    fields: dict[str, list[str]]

    @classmethod
    def of(cls, columns: Mapping[str, str]) -> "NamedColumns":
        """Read a mapping of fields to columns, or raise an `InputError` that says what is wrong with it."""
        fields = {}
        for field, column in columns.items():
            if field not in _NAMES or not isinstance(column, str | int):
                raise InputError(
                    f"Expected a column for one of {', '.join(_NAMES)}; got {column!r:.40} for {field!r:.40}"
                )
            titles = re.split("[,，]", str(column)) if field == "options" else [str(column)]
            fields[field] = [title.strip() for title in titles if title.strip()]
        named = cls(fields)
        if len(set(named.titles)) < len(named.titles):
            raise InputError("A column can hold only one field, but one is named twice")
        if named.are_numbers:
            return cls({field: [f"column {title}" for title in titles] for field, titles in fields.items()})
        return named

    @property
    def titles(self) -> list[str]:
        """Every column that is named."""
        return [title for titles in self.fields.values() for title in titles]

    @property
    def are_numbers(self) -> bool:
        """Whether the columns are named by position, as those of a table with no header are."""
        return (
            "stem" in self.fields
            and bool(self.titles)
            and all(title.removeprefix("column ").isdecimal() for title in self.titles)
        )
