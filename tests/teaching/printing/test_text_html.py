import html
import re
from collections import Counter

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from mathkin import Exercise, normalize
from mathkin.teaching.printing import exercise_html, text_html


def shown(text):
    """The visible text, with each formula in ⟦⟧, its parts in (), and a line break as ¶."""
    page = re.sub("</math><wbr><math[^>]*>", "", text_html(text))
    for pattern, mark in {
        "<math[^>]*>": "⟦",
        "</math>": "⟧",
        "<(mfrac|msup|msub|msubsup|msqrt|mroot|mover|mtr|sup|sub|b|u|tr|code)( [^>]*)?>": r"\1(",
        "</(mfrac|msup|msub|msubsup|msqrt|mroot|mover|mtr|sup|sub|b|u|tr|code)>": ")",
        "</td>|</mtd>": "|",
        '<div class="mk-line">': "¶",
        '<span class="mk-blank"[^>]*>': "____",
        "<[^>]*>": "",
    }.items():
        page = re.sub(pattern, mark, page)
    return html.unescape(page).replace("\xa0", " ").replace("\u2060", "")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"$\frac{1}{2}$ and \(x^2\)", "⟦mfrac(12)⟧ and ⟦msup(x2)⟧"),
        (r"有$$5$$个，$$a\textless{}b$$", "有5个，⟦a<b⟧"),
        (r"Find \[x+1\] here", "Find¶⟦x+1⟧¶here"),
        ("<math><mfrac><mi>a</mi><mn>2</mn></mfrac></math>", "⟦mfrac(a2)⟧"),
        ("<math><mfenced><mi>a</mi><mi>b</mi></mfenced></math>", "⟦(a,b)⟧"),
        ("It costs $20 and $30.", "It costs $20 and $30."),
        ("if a<b and c>d", "if a<b and c>d"),
        # What TeX would drop or run together.
        ("$50%+3$", "⟦50%+3⟧"),
        (r"$1\\2$", "⟦12⟧"),
        ("$x=1 or x=2$", "⟦x=1 or x=2⟧"),
        ("$10^-3+2^(n+1)$", "⟦msup(10−3)+msup(2n+1)⟧"),
        ("$A={1,2}$", "⟦A={1,2}⟧"),
        (r"$1\textasciitilde9$", "⟦1∼9⟧"),
        (r"$\begin{cases}x=1    y=2 \end{cases}$", "⟦{mtr(x=1|)mtr(y=2|)⟧"),
        (r"$\begin{cases}m=6 \n=2\end{cases}$", "⟦{mtr(m=6|)mtr(n=2|)⟧"),
        (r"$\left { \begin{array}{*{35}{l}} a\&b \end{array} \right.$", "⟦{mtr(a|b|)⟧"),
        (r"$\angleABC=30^\circ$", "⟦∠ABC=30°⟧"),
        (r"$0.\dot{3}$", "⟦0.mover(3•)⟧"),
        # No delimiters.
        (r"所以x^12=\frac{1}{2}.", "所以⟦msup(x12)=mfrac(12)⟧."),
        (r"Add \frac{1}{2} cup", "Add ⟦mfrac(12)⟧ cup"),
        (r"x\in{1,2}", "⟦x∈{1,2}⟧"),
        ("用了(3/4)，还剩2 1/2米", "用了⟦mfrac(34)⟧，还剩⟦2mfrac(12)⟧米"),
        ("1-(1/2+x)^2", "⟦1−msup((mfrac(12)+x)2)⟧"),
        ("2(1/2)", "⟦2(mfrac(12))⟧"),
        ("sqrt(2)", "⟦msqrt(2)⟧"),
        ("3/4kg", "⟦mfrac(34)⟧kg"),
        ("(1) 1/2", "(1) ⟦mfrac(12)⟧"),
        ("5 cm^2, 6 m<sup>3</sup>", "5 cmsup(2), 6 msup(3)"),
        ("2<sup>3<sup>2</sup></sup>", "⟦msup(2msup(32))⟧"),
        ("0.1\u03072\u0307 and 3\u03324", "⟦0.mover(1•)mover(2•)⟧ and u(3)4"),
        # Words.
        (r"是\uline{~~~}，或____", "是____，或____"),
        (r"``a'' isn\textquotesingle{}t 5\%", "“a” isn't 5%"),
        (r"<b>not</b> \textbf{all} 3<u>4</u>5", "b(not) b(all) 3u(4)5"),
        ("<p>one\n  two</p><ol><li>a<li>b</ol>", "one two¶(1) a¶(2) b"),
        ("<table><tr><td>$5<td>$6<tr><td>1/2</table>", "tr($5|$6|)tr(⟦mfrac(12)⟧||)"),
        (r"\begin{tabular}{cc}\hline $x$ & a\&b \\ \multicolumn{2}{c}{3}\end{tabular}", "tr(⟦x⟧|a&b|)tr(3|)"),
    ],
)
def test_markup_is_shown_as_meant(text, expected):
    assert shown(text) == expected


@pytest.mark.parametrize(
    "text",
    ["on 3/4/2021", "in 2023/24", "60 km/h", "5元/千克", "and/or", "1/2x", "1,200/4", "1~9", "{1, 2}", "f()"],
)
def test_what_is_no_formula_or_is_ambiguous_stays_as_typed(text):
    assert shown(text) == text


def test_numbers_that_only_a_space_or_a_row_end_parts_stay_apart():
    assert "<mn>12</mn>" not in text_html(r"$1 2$ $1\\2$")


@pytest.mark.parametrize(
    "latex",
    [
        r"\frac{1}{2",
        r"\unknown{3}+4",
        r"\input{secret.tex}",
        r"\href{a.html}{x}",
        r"\def\a{\a\a}\a",
        "{" * 600 + "x^2" + "}" * 600,
        r"\sqrt" * 700 + " 2",
        r"\begin{cases}" * 6 + "1" + r"\end{cases}" * 6,
    ],
    ids=lambda latex: latex[:20],
)
def test_a_formula_that_cannot_be_typeset_is_shown_as_its_source(latex):
    assert shown(rf"a \({latex}\) b") == f"a code({latex}) b"


@pytest.mark.parametrize("opener", ["(", "[", r"\{", r"\lfloor ", r"\big(", "(x^)", "⟨"])
def test_brackets_left_open_do_not_stall_the_converter(opener):
    assert "<math" in text_html(rf"\({opener * 100}x\)")


def test_each_text_of_an_exercise_is_rendered():
    result = exercise_html(Exercise("a<b", options=["1", "<i>2</i>"], answer="B", analysis="x\ny"))
    assert (result.stem, result.options, result.answer) == ("a&lt;b", ["1", "<i>2</i>"], "B")
    assert result.analysis == 'x<div class="mk-line">y</div>'


terms = st.recursive(
    st.sampled_from(["1", "25", "0.5", "x", "y", "3x"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            ["{}+{}", "{}-{}", "{}*{}", "{}÷{}", "{}/{}", "({})/({})", "({})^{}", "sqrt({})-{}", "{}×(-{})"]
        ),
        inner,
        inner,
    ),
    max_leaves=6,
)


@given(terms)
def test_a_typed_formula_keeps_its_digits_and_letters(typed):
    visible = re.sub("<[^>]*>|sqrt", "", text_html(typed))
    assert Counter(re.findall(r"[\dxy]", visible)) == Counter(re.findall(r"[\dxy]", typed))


@given(terms)
@settings(max_examples=300, suppress_health_check=[HealthCheck.filter_too_much])
def test_a_typed_formula_reads_back_as_the_same_formula(typed):
    page = re.sub("</math><wbr><math[^>]*>", "", text_html(typed))
    assume(page.count("<math") == 1 and page.startswith("<span") and page.endswith("</span>"))
    assert normalize(page) == normalize(typed)
