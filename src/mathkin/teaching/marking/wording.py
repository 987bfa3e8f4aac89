"""The words of a marked copy, in English and in Chinese."""

from mathkin.text.language import Language

_WORDS = {
    "correct": ("correct", "正确"),
    "wrong": ("wrong", "错误"),
    "blank": ("blank", "未作答"),
    "unreadable": ("unreadable", "无法识别"),
    "review": ("review", "待复核"),
    "verdict": ("Verdict", "判定"),
    "reason": ("Reason", "判定理由"),
    "score": ("Marks earned", "所得分"),
    "out of": ("Out of", "已判题满分"),
    "at review": ("Marks at review", "待复核分值"),
    "student": ("Student", "学生"),
    "question": ("Question", "题号"),
    "key": ("Key", "标准答案"),
    "marks": ("Marks", "分值"),
    "share right": ("Share right", "正确率"),
    "common wrong": ("Common wrong answers", "常见错误答案"),
    "proposal": ("Proposed key, to confirm", "建议答案（待确认）"),
    "working": ("Its working", "建议答案的算式"),
    "sheet": ("Marked", "批改结果"),
    "students": ("Students", "学生总分"),
    "questions": ("Questions", "题目分析"),
    "notes": ("Notes", "说明"),
    "no answer": ("no answer is given", "没有作答"),
    "no key": ("the question has no key", "此题没有标准答案"),
    "like proposal": (
        "no key; this matches the solver's proposal, {key}, which a teacher must confirm",
        "没有标准答案；作答与建议答案 {key} 一致，请老师确认",
    ),
    "unlike proposal": (
        "no key; this does not match the solver's proposal, {key}, which a teacher must confirm",
        "没有标准答案；作答与建议答案 {key} 不一致，请老师确认",
    ),
    "lost response": (
        "a spreadsheet may have turned the answer into {cell}, as it turns 1/2 into a date",
        "作答可能被表格软件改成了 {cell}（例如 1/2 会变成日期）",
    ),
    "lost key": (
        "a spreadsheet may have turned the key into {cell}; type it again in a cell formatted as text",
        "标准答案可能被表格软件改成了 {cell}，请在文本格式的单元格中重新输入",
    ),
    "changed": (
        "a spreadsheet may have changed {typed} into {cell}",
        "表格软件可能把 {typed} 改成了 {cell}",
    ),
    "ruled correct": ("accepted by the teacher", "老师判为正确"),
    "ruled wrong": ("marked wrong by the teacher", "老师判为错误"),
    "repeated": (
        "this name answers the question more than once; on its own: {reason}",
        "同一姓名多次作答此题；单看此行：{reason}",
    ),
}


def say(phrase: str, language: Language, **values: str) -> str:
    """Return a phrase in a language, with its values filled in."""
    english, chinese = _WORDS[phrase]
    return (chinese if language == "zh" else english).format(**values)
