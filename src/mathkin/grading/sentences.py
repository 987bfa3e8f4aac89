"""Finding what a response puts forward as its answer, among its working and the numbers of its story.

Nothing here looks at the value of the key: a response cannot be made right by listing enough numbers.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import pairwise

from mathkin.grading.answers import Clock, Formula, Piece
from mathkin.grading.context import Context
from mathkin.grading.echoes import asked_words, clearest_echo, echo
from mathkin.grading.regions import is_solved
from mathkin.grading.spoken import EMPHASIS
from mathkin.grading.trees import is_literal
from mathkin.grading.verdicts import Reason
from mathkin.grading.wording import NEGATION, content_words
from mathkin.text.formula import Group, Number, Operation, Relation, walk
from mathkin.text.language import HAN
from mathkin.text.numerals import EN_PART
from mathkin.text.units import conversion


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE | re.VERBOSE)


ANSWER = _pattern(r"答(?![对错题]) | \bans(?:wers?)?\b")
OR = _pattern(r"或 | 还是 | 也许 | 也?可能 | 要么 | \b(?:or|maybe|perhaps|possibly|either)\b")
LEFT_OVER = _pattern(r"[剩余] | left | remain")
_THEREFORE = _pattern(
    r"所以 | 因此 | 故(?!事) | 解得 | 综上 | [∴⇒] | \b(?:so|therefore|thus|hence|gives|giving)\b"
)
_CHECK = _pattern(r"检验 | 验算 | \bcheck")
_ONLY_JOINS = _pattern(r"(?: [\ ,;、.。?~—()和与及且到至] | \b(?:and|to)\b )*")
_RANGE = _pattern(r"\ ?(?:[~—到至]|to)\ ?")
_CLAUSE_END = _pattern(r"[,;.。?!]")
_STATEMENT_END = _pattern(r"[,;.。?!] | \b(?:and|but|so|then)\b")
_UP_TO_NUMBER = rf"[\ {EMPHASIS}]*$"
_NEGATED = _pattern(
    r"""(?: 不(?:是|等于|为|可能是|需要?|应该?是|会是|能是|用) | 并非 | 没有
          | (?:\bnot|n't|\bcannot|\bnever|anything\ but|\bexcept)(?:\ [a-z]+){0,2} )"""
    + _UP_TO_NUMBER
)
_NEGATED_AFTER = _pattern(r"\ ?(?: 是错 | 不对 | 不是 | is(?:\ not|n't|\ wrong|\ incorrect|\ too) )")
_DENIED_AFTER = _pattern(r"不对 | 不是 | 错[的了误] | \bnot\ (?:it|right|correct|the\ answer)\b")
_BOUND_BEFORE = _pattern(
    r"""(?: [大小多少高低]于 | 超过 | 不[到足止] | [将接]近
          | \b(?:more|less|fewer|greater|bigger|smaller|larger|higher|lower)\ than
          | \b(?:over|under|above|below|nearly|almost|between|up\ to) )"""
    + _UP_TO_NUMBER
)
_BOUND_AFTER = _pattern(
    r"""\ ?(?: 以[上下内] | 之间 | 多(?:[个人米元本千,.。]|一?[点些]|$) | [来几余](?![回自]) | 出头
            | and\ (?:a\ (?:bit|little)|something|some\ more)\b )"""
)
# Round a time of day these make a bound, though "after 12 days" is a plain answer.
_TIME_BOUND_BEFORE = _pattern(r"(?:[早晚]于 | \b(?:before|after|(?:earlier|later)\ than))" + _UP_TO_NUMBER)
_TIME_BOUND_AFTER = _pattern(r"\ ?[之以]?[前后]")
_OR_MORE = _pattern(r"\bor\ (?:more|less|fewer|over|under) | 或更")
_EXTREME = _pattern(r"(?:[至最][少多] | \bat\ (?:least|most))" + _UP_TO_NUMBER)
_EXTREME_AFTER = _pattern(r",?\ at\ (?:least|most)\b")
_ASKS_FOR_EXTREME = r"[至最][少多]|least|most|fewest|m..imum"
_OPERATION_BEFORE = _pattern(
    r"""(?:分之 | ^除 | \b(?: twice | double | triple | times | plus | minus | negative
            | (?:root|square|cube|reciprocal|opposite|inverse|factorial|multiples?|factors?)\ of ))"""
    + _UP_TO_NUMBER
)
_OPERATION_AFTER = _pattern(
    r"""\ ?(?: 的(?:一半|相反数|倒数|绝对值|[平立]方|算术|[倍因约]数) | 开[平立]?方 | [十百千兆]
            | 左右 | 上下 | 循环 | [半成打](?![\w])
            | (?:squared|cubed|factorial|doubled|halved|dozens?|tens|hundreds?|trillions?|lakhs?|crores?
                |(?:grand|negative|minus)(?!\ [a-z]))\b
            | """
    + EN_PART.replace(" ", r"\ ")
    + ")"
)
# With no sentence round it, "12 more than 3" is a calculation.
_JOINS_OPERANDS = _pattern(r"\ (?:(?:more|less|fewer)\ than|short\ of|by)\ ")
_GROUPS_OF = _pattern(r"\ (?:[a-z]+s|pair|group|lot|set)\ of\ ")  # "12 pairs of 2" may mean 24.
_SUBORDINATE = _pattern(
    r"(?: \b(?:after|before|because|since|when|if|as|while|given)\b | 因为 | 如果 | 由于 )[^,;.。]*$"
)
_ASIDE_BEFORE = _pattern(r",\ which\ (?:is|was)\ $")
_COMPARISON_AFTER = _pattern(r"\ (?:more|less|fewer)\ than\b")
_PREPOSITION = _pattern(
    r"""(?: [第每] | \b(?: in|of|on|at|for|from|with|by|per|each|every|among|into|than|day|week|question|step
                    | [a-z]+ing | to\ [a-z]+ )(?:\ (?:the|all|these|those|his|her|their))?\ )$"""
)
_PREDICATE = _pattern(
    r"""(?: [是有为共剩要需得下余了成重长宽高] | 等于 | 's
          | \b(?:is|are|was|were|be|has|have|had|costs?|needs?|takes?|equals?|gets?|got)
          | \b(?:makes?|pays?|paid|spen[dt]s?|holds?|weighs?) )
        (?:\ ?(?:about|only|exactly|approximately|still|now|a\ total\ of|大?约))?[\ :]*$"""
)
_TOTAL = _pattern(r"[共总剩] | 合计 | \b(?:total|altogether|in\ all|left|remain)")
_OPENS_SENTENCE = _pattern(r"(?:^|[,.:])\ ?(?:(?:the|so)\ )*$")
_WORD = _pattern(rf"[\ :-]*(?:[{HAN}]|[a-z]{{2}})")
_HAN = _pattern(f"[{HAN}]")

_WEAK, _PLAIN, _STRONG = range(3)


@dataclass(frozen=True, slots=True)
class Conclusion:
    """What a text puts forward.

    Attributes:
        pieces: The answer: one piece, or several that are listed together.
        rivals: Other pieces that the writer may have meant instead.
        caveat: What stands in the way of "correct", even where the pieces match the key.
    """

    pieces: list[Piece]
    rivals: list[Piece] = field(default_factory=list)
    caveat: Reason | None = None


def final_pieces(pieces: list[Piece], *, equations: bool = False) -> list[Piece]:
    """Drop the working and the checks. Unsolved `equations` are kept where the answer is one."""
    if len(pieces) < 2:
        return pieces
    pieces = pieces[: next((i for i, p in enumerate(pieces) if i and _CHECK.search(p.before)), None)]
    for marker, choose in ((ANSWER, min), (re.compile(EMPHASIS), min), (_THEREFORE, max)):
        if marked := [i for i, piece in enumerate(pieces) if marker.search(piece.before)]:
            start = choose(marked)
            # In "24 or so it seems, 25" and "24, or the answer is 25" the marker concludes nothing.
            if not (start and OR.search(pieces[start].before)):
                pieces = pieces[start:]
                break
    kept = [a for a, b in pairwise(pieces) if OR.search(b.before) or not _leads_to(a, b, equations)]
    return [*kept, pieces[-1]]


def without_names(pieces: list[Piece]) -> list[Piece]:
    """Turn the x of "x is 5" and the A of A班 back into words, unless such letters are all there is."""
    kept: list[Piece] = []
    words = ""
    for piece in pieces:
        if piece.text.isalpha() and piece.text != "π" and _introduces(piece.after):
            words += piece.before + piece.text
            if kept:
                kept[-1] = replace(kept[-1], after=words + piece.after)
        else:
            kept.append(replace(piece, before=words + piece.before) if words else piece)
            words = ""
    return kept or pieces


def _introduces(words: str) -> bool:
    is_join = _ONLY_JOINS.fullmatch(words) or OR.search(words)
    return words.strip() == ":" or (bool(_WORD.match(words)) and not is_join)


def _leads_to(step: Piece, following: Piece, equations: bool) -> bool:
    """Tell whether a piece is working on the way to the next."""
    item, later = step.item, following.item
    if not isinstance(item, Formula):
        return False
    if isinstance(item.node, Relation):
        return not equations and not is_solved(item.node)
    if not isinstance(later, Formula):
        return item.working is not None
    if item.name is not None:
        return (
            item.name == later.name and not is_literal(item.node) and is_literal(later.node) and _is_sum(item)
        )
    return item.working is not None and isinstance(item.node, Number) and _uses(later, item.node)


def _is_sum(formula: Formula) -> bool:
    return all(isinstance(part, Number | Operation | Group) for part in walk(formula.node))


def _uses(formula: Formula, number: Number) -> bool:
    return formula.working is not None and number in walk(formula.working)


def conclude(pieces: list[Piece], context: Context) -> Conclusion:
    """Choose, from `final_pieces`, the answer to a question that has one."""
    groups = _listed_together(pieces)
    asserted = [group for group in groups if not _is_negated(group)]
    if not asserted:
        return Conclusion(groups[-1], caveat=Reason.NOT_ASSERTED)
    candidates = _candidates(asserted, pieces, context) if len(asserted) > 1 else asserted
    chosen = candidates[-1]
    others = [group for group in asserted if group is not chosen and not group[0].before.endswith("第")]
    if others and _rank(chosen, pieces) == _STRONG:
        others = [group for group in others if _rank(group, pieces) > _WEAK]
    if (
        others
        and len(candidates) == 1
        and chosen is asserted[-1]
        and _echoes_in_full(chosen, others, context)
    ):
        others = []
    caveat = Reason.UNCLEAR if len(candidates) > 1 else _caveat(chosen, context)
    return Conclusion(chosen, [piece for group in others for piece in group], caveat)


def _candidates(groups: list[list[Piece]], pieces: list[Piece], context: Context) -> list[list[Piece]]:
    """Return those of several asserted groups that may be the answer, with the likeliest last."""
    live = _prefer(groups, lambda group: not _is_given(group[0], context))
    live = _prefer(live, lambda group: _is_in_asked_unit(group[0], context))
    live = _prefer(live, lambda group: _rank(group, pieces) > _WEAK)
    stated = [group for group in groups if _rank(group, pieces) > _WEAK or not _is_given(group[0], context)]
    asked = asked_words(context.problem)
    for among in ([*live, *(group for group in stated if group not in live)], live):
        if (index := clearest_echo([_clause(group, _STATEMENT_END) for group in among], asked)) is not None:
            # A given number or an aside in the question's words may be the story, or may be the answer.
            return [among[index]] if among[index] in live else [among[index], *live]
    if _has_total(live[-1]) and not any(map(_has_total, live[:-1])):
        echoes = [echo(_clause(group), asked) for group in live]
        if _TOTAL.search(context.problem) or all(words <= echoes[-1] for words in echoes):
            return live[-1:]
    strong = [group for group in live if _rank(group, pieces) == _STRONG]
    if len(strong) != 1:
        return sorted(live, key=lambda group: _rank(group, pieces))
    return [
        *(group for group in live if group is not strong[0] and _competes(group, strong[0], pieces)),
        *strong,
    ]


def _competes(group: list[Piece], strong: list[Piece], pieces: list[Piece]) -> bool:
    """Tell whether a group is a statement of its own beside a strong one, and no operand or rate."""
    item, other = group[0].item, strong[0].item
    if not (isinstance(item, Formula) and isinstance(other, Formula)):
        return True
    at = pieces.index(group[0])
    opening = _CLAUSE_END.split("".join(piece.before for piece in pieces[: at + 1]))[-1]
    start, end = sorted((at, pieces.index(strong[0])))
    is_apart = any(_CLAUSE_END.search(piece.after) for piece in pieces[start:end])
    return other.working is None and "每" not in opening and (is_apart or item.unit == other.unit)


def _echoes_in_full(group: list[Piece], others: list[list[Piece]], context: Context) -> bool:
    """Tell whether a group's clause has every word of the question, and the others' have none."""
    asked = asked_words(context.problem)
    own, *rest = (echo(_clause(one), asked) for one in (group, *others))
    return bool(asked) and own == asked and not any(rest)


def without_story(pieces: list[Piece], context: Context) -> list[Piece]:
    """Drop the numbers that only retell the problem, from an answer of several parts."""
    return [piece for piece in pieces if _rank([piece], pieces) > _WEAK and not _is_given(piece, context)]


def caveat_of_parts(pieces: list[Piece], context: Context) -> Reason | None:
    """Return why the words round one of several parts keep it from being asserted as it stands, or None."""
    parts = (replace(p, before=OR.sub("", p.before), after=OR.sub("", p.after)) for p in pieces)
    return next(filter(None, (_caveat([part], context) for part in parts)), None)


def _caveat(pieces: list[Piece], context: Context) -> Reason | None:
    before, after = pieces[0].before, pieces[-1].after
    if not (before or after):
        return None
    if _is_negated(pieces) or _BOUND_BEFORE.search(before) or _BOUND_AFTER.match(after):
        return Reason.NOT_ASSERTED
    if _may_be_operand(before, after, context):
        return Reason.UNDECIDED
    if len(pieces) == 1 and (OR.search(before) or OR.search(after)):
        return Reason.HEDGE if _OR_MORE.search(after) else Reason.UNCLEAR
    # The 不 of 不及格的有5人 denies something else than the number.
    is_denied = NEGATION.search(re.split("[的,;.。]", before)[-1]) or _DENIED_AFTER.search(_clause(pieces))
    return Reason.UNCLEAR if is_denied or _may_be_bound(pieces, context) else None


def _may_be_operand(before: str, after: str, context: Context) -> bool:
    """Tell whether the words round a value may make it part of a calculation, as in "twice 12"."""
    if _OPERATION_BEFORE.search(before) or (not before and _JOINS_OPERANDS.fullmatch(after)):
        return True
    # "8 quarters" and "12 groups of 2" are plain answers to "how many quarters?" and "how many groups?".
    if context.asked and content_words(after)[:1] == [context.asked[-1].base]:
        return False
    return bool(_OPERATION_AFTER.match(after) or (_GROUPS_OF.fullmatch(after) and not content_words(before)))


def _may_be_bound(pieces: list[Piece], context: Context) -> bool:
    """Tell whether words such as "at least" make a bound of a value, and do not just repeat the question."""
    before, after = pieces[0].before, pieces[-1].after
    if isinstance(pieces[0].item, Clock):
        return bool(_TIME_BOUND_BEFORE.search(before) or _TIME_BOUND_AFTER.match(after))
    is_extreme = _EXTREME.search(before) or _EXTREME_AFTER.match(after)
    return bool(is_extreme) and not context.mentions(_ASKS_FOR_EXTREME)


def _clause(group: list[Piece], end: re.Pattern[str] = _CLAUSE_END) -> str:
    """Return the words that share a clause with some pieces."""
    return f"{end.split(group[0].before)[-1]} {end.split(group[-1].after)[0]}"


def _listed_together(pieces: list[Piece]) -> list[list[Piece]]:
    groups = [pieces[:1]]
    for previous, piece in pairwise(pieces):
        if OR.search(piece.before) or (_ONLY_JOINS.fullmatch(piece.before) and _are_alike(previous, piece)):
            groups[-1].append(piece)
        else:
            groups.append([piece])
    return groups


def _are_alike(previous: Piece, piece: Piece) -> bool:
    """Tell neighbours in a list from a calculation and its sequel, and from the 8个138 of a story."""
    first, second = previous.item, piece.item
    if not (isinstance(first, Formula) and isinstance(second, Formula)):
        return True
    is_story = not piece.before and first.unit and not (second.unit and conversion(first.unit, second.unit))
    return not is_story and not (first.working and not first.name)


def _prefer(groups: list[list[Piece]], test: Callable[[list[Piece]], bool]) -> list[list[Piece]]:
    return list(filter(test, groups)) or groups


def _is_negated(group: list[Piece]) -> bool:
    return bool(_NEGATED.search(group[0].before) or _NEGATED_AFTER.match(group[-1].after))


def _is_given(piece: Piece, context: Context) -> bool:
    item = piece.item
    return isinstance(item, Formula) and item.working is None and context.gives(item)


def _is_in_asked_unit(piece: Piece, context: Context) -> bool:
    unit = piece.item.unit if isinstance(piece.item, Formula) else None
    return bool(unit and context.asked and conversion(unit, context.asked[-1]))


def _has_total(group: list[Piece]) -> bool:
    return bool(_TOTAL.search(_clause(group)))


def _rank(group: list[Piece], pieces: list[Piece]) -> int:
    """Rank a place in a sentence: after "is" or 有 it is strong, and in the subject or an aside weak."""
    first, last = group[0], group[-1]
    before, is_last = first.before, last is pieces[-1]
    if _SUBORDINATE.search(before) or (_ASIDE_BEFORE.search(before) and _COMPARISON_AFTER.match(last.after)):
        return _WEAK
    if isinstance(first.item, Formula) and first.item.working is not None:
        return _STRONG if is_last else _WEAK
    if _PREDICATE.search(before) or (is_last and _has_total(group) and not _PREPOSITION.search(before)):
        return _STRONG
    if ANSWER.search(before) and _CLAUSE_END.match(last.after):
        return _STRONG
    if _PREPOSITION.search(before):
        return _WEAK
    ends_clause = is_last or bool(_CLAUSE_END.search(last.after))
    if _HAN.search(before + last.after + last.text):
        return _PLAIN if ends_clause else _WEAK
    is_subject = _OPENS_SENTENCE.search(before) and not ends_clause and not _PREPOSITION.search(last.after)
    return _WEAK if is_subject else _PLAIN


def is_range(pieces: list[Piece]) -> bool:
    """Tell whether two pieces are the ends of a range, as in 24到25."""
    return any(_RANGE.fullmatch(piece.before) for piece in pieces[1:])
