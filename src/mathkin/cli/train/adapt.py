"""`mathkin train adapt`."""

from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mathkin.cli.options import SAMPLE, Json, ModelFolder
from mathkin.cli.output import show, show_json, with_progress
from mathkin.extras import needs_extra

if TYPE_CHECKING:
    from mathkin.bank import Bank
    from mathkin.training.topics.adapting import AdaptReport

commands = typer.Typer()


@commands.command()
def adapt(
    bank: Annotated[str, typer.Argument(help="The bank's file or URL.")],
    votes: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="A labelled sheet from `mathkin train pairs`. May be repeated."),
    ] = None,
    suggest: Annotated[
        int, typer.Option(min=0, metavar="N", help="Suggest concepts for up to so many untagged exercises.")
    ] = 1000,
    forget: Annotated[bool, typer.Option("--forget", help="Go back to the search as it ships.")] = False,
    seed: Annotated[int, typer.Option(min=0, max=10**9, help="Decides what is held out.")] = 0,
    model: ModelFolder = None,
    as_json: Json = False,
) -> None:
    """Fit search to a bank's concepts and labelled pairs, and suggest concepts where it has none."""
    from mathkin.bank import Bank

    if bank == SAMPLE:
        raise typer.BadParameter("the sample is not kept, so adapt a bank of your own")
    with Bank(bank, model, create=False) as opened:
        if forget:
            opened.adapt(None)
            show(f"{opened.path}: search is now as it ships.", err=True)
            return
        with needs_extra("train", "Adapting"):
            from mathkin.training.topics.adapting import adapt

        report = adapt(opened, votes or (), seed=seed)
        if as_json:
            show_json(report)
        else:
            _show_report(report)
        _show_suggestions(opened, suggest, as_json)


def _show_report(report: "AdaptReport") -> None:
    show(f"Learnt from {report.tagged} exercises with concepts and {report.pairs} labelled pairs.")
    show(f"Precision at 1, 3 and 5, in percent, on {report.queries} held-out exercises:")
    for name, precision in (("before", report.before), ("after", report.after)):
        show(f"  {name:8}" + "".join(f"{cell:>14}" for cell in precision.cells()))
    outcome = "The bank now searches this way." if report.kept else "No clear gain, so the bank is unchanged."
    show(f"Change at 5: {report.gain}. {outcome}")


def _show_suggestions(bank: "Bank", most: int, as_json: bool) -> None:
    from mathkin.bank import suggest_concepts

    untagged = suggested = 0
    for each in with_progress(islice(suggest_concepts(bank), most), "Suggesting concepts"):
        untagged, suggested = untagged + 1, suggested + bool(each.concepts)
        if as_json:
            show_json(each)
        elif each.concepts:
            show(f"[{each.exercise.id}] {each.exercise.stem}\n   suggested: {'; '.join(each.concepts)}")
    if untagged:
        which = f"the first {untagged}" if untagged == most else untagged
        show(
            f"Concepts were suggested for {suggested} of {which} untagged exercises; none was stored.",
            err=True,
        )
