"""`mathkin audit`."""

import typer

from mathkin.cli.options import BankName, Json, ModelFolder, open_bank
from mathkin.cli.output import progress_bar, show, show_json

commands = typer.Typer()


@commands.command()
def audit(bank: BankName, model: ModelFolder = None, as_json: Json = False) -> None:
    """List the exercises whose keys look wrong, most suspect first. Nothing is changed."""
    from mathkin.grading.choices import LETTERS
    from mathkin.teaching import audit

    with open_bank(bank, model) as opened, progress_bar("Auditing") as progress:
        findings, count = audit(opened, model=model, progress=progress), len(opened)
    for rank, finding in enumerate(findings, 1):
        if as_json:
            show_json(finding)
            continue
        show(f"{rank}. [{finding.exercise.id}] {finding.exercise.stem}")
        if options := finding.exercise.options:
            show("   " + "  ".join(map("{}. {}".format, LETTERS, options)))
        show(f"   {finding.suspicion:.2f} {finding.reason}")
        for step in finding.working:
            show(f"     {step}")
        for copy in finding.duplicates:
            show(f"     [{copy.id}] key: {copy.answer}")
    show(
        f"Keys to look at: {len(findings)} of {count} exercises. "
        "A wrong key can go unnoticed where the solver cannot work the problem.",
        err=True,
    )
