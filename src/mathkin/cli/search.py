"""`mathkin similar`, `search` and `duplicates`."""

import re
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

from mathkin.cli.options import BankName, Json, ModelFolder, Where, columns_of, open_bank
from mathkin.cli.output import show, show_json
from mathkin.errors import InputError

if TYPE_CHECKING:
    from mathkin.bank import Bank

_NONE_PASSES = "No exercise passes the filters."


class _Language(StrEnum):
    ZH = "zh"
    EN = "en"


_Count = Annotated[int, typer.Option("-k", "--k", help="How many to find.")]
_Concepts = Annotated[
    list[str] | None, typer.Option("--concept", help="Only this concept. Repeat it to allow several.")
]
_InLanguage = Annotated[_Language | None, typer.Option(help="Only this language, whatever the query's.")]


def similar(
    bank: BankName,
    text: Annotated[str | None, typer.Argument(help="An exercise, in quotes.")] = None,
    id: Annotated[str | None, typer.Option(help="Search for this exercise of the bank instead.")] = None,
    k: _Count = 5,
    concept: _Concepts = None,
    language: _InLanguage = None,
    where: Where = None,
    min_score: Annotated[float, typer.Option(help="Leave out matches that score less, from 0 to 1.")] = 0,
    varied: Annotated[
        bool, typer.Option("--varied", help="No duplicates or variants, and matches unlike one another.")
    ] = False,
    model: ModelFolder = None,
    as_json: Json = False,
) -> None:
    """Find the exercises of a bank that are most like a given one."""
    if (text is None) == (id is None):
        raise typer.BadParameter("give either an exercise in quotes or --id")
    filters = _filters(concept, language, where)
    with open_bank(bank, model) as opened:
        query = text if id is None else opened.get(id)
        if query is None:
            raise InputError(f"{opened.path} has no exercise with the id {id!r}")
        matches = opened.similar(query, k, min_score=min_score, varied=varied, **filters)
        none_passes = not matches and _none_passes(opened, filters)
    if none_passes:
        show(_NONE_PASSES, err=True)
    elif not any(match.close for match in matches):
        show("Nothing close was found." + " These are the nearest:" * bool(matches), err=True)
    for rank, match in enumerate(matches, 1):
        if as_json:
            show_json(match)
        else:
            show(f"{rank}. [{match.exercise.id}] {match.exercise.stem}")
            label = "weak match" if match.relation == "similar" and not match.close else match.relation
            show(f"   {match.score:.2f} {label}: {'; '.join(match.reasons)}")


def search(
    bank: BankName,
    keywords: Annotated[
        list[str] | None, typer.Argument(help="Words or formulas that must all occur.")
    ] = None,
    k: _Count = 20,
    concept: _Concepts = None,
    language: _InLanguage = None,
    where: Where = None,
    model: ModelFolder = None,
    as_json: Json = False,
) -> None:
    """Find the exercises of a bank that have given keywords, or list those that pass the filters."""
    filters = _filters(concept, language, where)
    words = " ".join(keywords or ())
    with open_bank(bank, model) as opened:
        exercises = opened.search(words, k, **filters)
        if not exercises:
            show(_NONE_PASSES if _none_passes(opened, filters) else _not_found(words), err=True)
    for exercise in exercises:
        if as_json:
            show_json({"exercise": exercise})
        else:
            show(f"[{exercise.id}] {exercise.stem}")


def duplicates(
    bank: BankName,
    variants: Annotated[
        bool, typer.Option("--variants", help="Also list exercises that differ only in numbers or names.")
    ] = False,
    model: ModelFolder = None,
    as_json: Json = False,
) -> None:
    """List the exercises that a bank has more than once, and flag keys that disagree. Nothing is removed."""
    with open_bank(bank, model) as opened:
        groups = opened.duplicates(variants=variants)
    if not groups:
        show("No duplicates were found.", err=True)
    for group in groups:
        if as_json:
            show_json(group)
            continue
        show(f"{len(group.exercises)} {group.relation}s" + ", and their keys differ" * group.keys_differ)
        for exercise in group.exercises:
            key = f"key: {exercise.answer}" if exercise.answer.strip() else "no key"
            show(f"  [{exercise.id}] {exercise.stem}  ({key})")


def _none_passes(bank: "Bank", filters: dict[str, Any]) -> bool:
    return any(filters.values()) and not bank.search(k=1, **filters)


def _not_found(words: str) -> str:
    from mathkin.text.language import HAN

    hint = " Each keyword must occur as typed, so put spaces between Chinese words, as in 三角形 面积."
    return "No exercise was found." + hint * bool(re.search(f"[{HAN}]{{3}}", words))


def _filters(
    concepts: list[str] | None, language: _Language | None, where: list[str] | None
) -> dict[str, Any]:
    return {"concept": concepts or None, "language": language and language.value, "where": columns_of(where)}
