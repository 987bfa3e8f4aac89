"""A sheet's own words, in each language."""

from dataclasses import dataclass

from mathkin.text.language import Language


@dataclass(frozen=True, slots=True)
class Wording:
    """The words of one language. `{}` stands for what is filled in."""

    title: str
    key_title: str
    fields: tuple[str, str, str]
    """The labels of the name line. The first is for the name."""
    no_answer: str
    also_accepted: str
    analysis: str


WORDING: dict[Language, Wording] = {
    "zh": Wording(
        "数学练习", "{}　参考答案", ("姓名：", "班级：", "日期："), "（未提供答案）", "也可以是：", "解析："
    ),
    "en": Wording(
        "Mathematics practice",
        "{}: answer key",
        ("Name:", "Class:", "Date:"),
        "(no answer given)",
        "Also accepted: ",
        "Working: ",
    ),
}
