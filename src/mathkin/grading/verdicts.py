"""The result of grading, and every reason for one in both languages."""

import re
from dataclasses import dataclass
from enum import Enum
from typing import Literal

from mathkin.text.language import Language

Verdict = Literal["correct", "wrong", "unreadable", "review"]

_QUOTED_LENGTH = 60
# The scanner reads $65 as "65 $", like any other amount.
_SIGN_AFTER = re.compile(
    r"((?:\d+ (?=\d+/))?[\d.][\d.,/]*(?: ?(?:thousand|[mb]illion|[万亿]))?) ?([$¥£€₹])(?! ?\d)"
)


@dataclass(frozen=True, slots=True)
class Grade:
    """The mark for one response.

    Attributes:
        verdict: "correct", "wrong", "unreadable" (no answer could be read from the response) or "review"
            (a person must decide).
        reason: Why, in the problem's language, in words that a teacher can pass on.
    """

    verdict: Verdict
    reason: str


class Reason(Enum):
    """Why a response gets its verdict: the verdict, then the wording in English and in Chinese."""

    SAME = "correct", "{response} matches the key", "{response} 与答案一致"
    VERBATIM = "correct", "the response is the key, to the letter", "作答与答案逐字相同"
    CONVERTED = "correct", "{response} is the same as {key}", "{response} 等于 {key}"
    NO_UNIT = "correct", "right number; the unit of {key} was left out", "数值正确，但没有写出 {key} 的单位"
    TOLERATED = "correct", "{response} is within the tolerance of {key}", "{response} 在 {key} 的允许误差内"
    ROUNDED = "correct", "{response} is {key} rounded as asked", "{response} 是 {key} 按要求取的近似值"

    DIFFERENT = "wrong", "{response} is not {key}", "{response} 不是 {key}"
    SIGN = "wrong", "wrong sign: {response} is not {key}", "符号错了：{response} 不是 {key}"
    UNIT = "wrong", "right number, wrong unit: {response} is not {key}", "数对，单位错：{response} 不是 {key}"
    APPROXIMATE = "wrong", "{response} is only close to {key}", "{response} 只是 {key} 的近似值"
    NOT_ROUNDED = "wrong", "{response} is not rounded as asked", "{response} 没有按要求取近似值"
    HEDGE = "wrong", "more than one answer is given: {response}", "给出了不止一个答案：{response}"
    NOT_ASSERTED = "wrong", "the response does not say that it is {response}", "作答没有肯定结果是 {response}"
    MISSING = "wrong", "incomplete: the whole answer is {key}", "答案不完整，应为 {key}"
    EXTRA = "wrong", "{response} has more parts than {key}", "{response} 比 {key} 多出了内容"
    ORDER = "wrong", "right values, wrong order: the key is {key}", "数值对，顺序错：应为 {key}"
    COPIED = "wrong", "{response} only copies out the question", "{response} 只是照抄了题目"
    UNSOLVED = "wrong", "{response} is not worked out to the end", "{response} 还没有算出结果"
    NOT_SIMPLEST = (
        "wrong",
        "right value, but {response} is not in simplest form",
        "值相等，但 {response} 不是最简形式",
    )
    NOT_FACTORISED = "wrong", "{response} is not fully factorised", "{response} 没有分解彻底"
    NOT_EXPANDED = "wrong", "{response} is not expanded and collected", "{response} 没有展开并合并同类项"
    FORM = (
        "wrong",
        "right value, but {response} is not in the form asked for",
        "值相等，但 {response} 不是要求的形式",
    )

    EMPTY = "unreadable", "no answer is given", "没有作答"
    TOO_LONG = "unreadable", "the response is too long to be one answer", "作答太长，无法作为一个答案读取"
    MALFORMED = "unreadable", "{response} cannot be read as an answer", "无法把 {response} 读成一个答案"

    BAD_KEY = (
        "review",
        "the key, its tolerance or its problem cannot be read",
        "无法读取标准答案、允许误差或题目",
    )
    KEY_FORM = (
        "review",
        "the key {key} is not in the form that the problem asks for",
        "答案 {key} 不符合题目要求的形式",
    )
    KEY_ROUNDED = (
        "review",
        "the key {key} may be a rounding of {response}",
        "答案 {key} 可能是 {response} 的近似值",
    )
    UNDECIDED = "review", "cannot tell whether {response} is {key}", "无法判断 {response} 是否就是 {key}"
    WORDING = (
        "review",
        "the wording of {response} must be compared with {key}",
        "需要人工比较 {response} 与 {key} 的文字",
    )
    UNCLEAR = (
        "review",
        "{key} appears, but not clearly as the answer",
        "作答中有 {key}，但不能确定它就是最终答案",
    )
    UNIT_UNSURE = (
        "review",
        "check the unit: {response} against {key}",
        "请核对单位：作答 {response}，答案 {key}",
    )
    FORM_UNSURE = (
        "review",
        "right value; check the form of {response} against {key}",
        "值相等，请核对写法：作答 {response}，答案 {key}",
    )
    ORDER_UNSURE = "review", "right values in another order than {key}", "数值都对，但顺序与 {key} 不同"
    BAD_WORKING = (
        "review",
        "the result {key} is right, but the working does not give it",
        "结果 {key} 正确，但算式得不出这个结果",
    )
    MISTYPED = "review", "{response} may be {key}, mistyped", "{response} 可能是 {key} 的误输入"
    NO_OPTIONS = (
        "review",
        "the options are needed to compare {response} with {key}",
        "缺少选项，无法比较 {response} 与 {key}",
    )

    def __init__(self, verdict: Verdict, english: str, chinese: str) -> None:
        self.verdict = verdict
        self.wording: dict[Language, str] = {"en": english, "zh": chinese}


@dataclass(frozen=True, slots=True)
class Finding:
    """A reason, with the parts of the key and the response that it is about."""

    reason: Reason
    key: str = ""
    response: str = ""

    @property
    def verdict(self) -> Verdict:
        """The verdict that the reason leads to."""
        return self.reason.verdict

    def worded(self, language: Language) -> Grade:
        """Return the grade, with its reason put into words."""
        wording = self.reason.wording[language]
        return Grade(self.verdict, wording.format(key=_quoted(self.key), response=_quoted(self.response)))


def worst(findings: list[Finding]) -> Finding:
    """Return the finding that decides an answer of several parts: all must be correct."""
    return min(
        findings, key=lambda finding: ("wrong", "unreadable", "review", "correct").index(finding.verdict)
    )


def best(findings: list[Finding]) -> Finding:
    """Return the finding most favourable to the response."""
    return min(
        findings, key=lambda finding: ("correct", "review", "wrong", "unreadable").index(finding.verdict)
    )


def reason_for(same: bool | None) -> Reason:
    """Return the plain reason for the outcome of a comparison, where None is undecided."""
    return Reason.UNDECIDED if same is None else Reason.SAME if same else Reason.DIFFERENT


def _quoted(text: str) -> str:
    text = _SIGN_AFTER.sub(r"\2\1", " ".join(text.split())[: 2 * _QUOTED_LENGTH])
    return text if len(text) <= _QUOTED_LENGTH else text[: _QUOTED_LENGTH - 1] + "…"
