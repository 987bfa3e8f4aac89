"""`mathkin add` and `export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mathkin.cli.options import SAMPLE, BankName, Encoding, Json, ModelFolder, open_bank
from mathkin.cli.output import show, show_json, with_progress
from mathkin.errors import InputError, MathkinError

if TYPE_CHECKING:
    from mathkin.formats import Note

_SHOWN_NOTES = 50


def add(
    bank: Annotated[str, typer.Argument(help="The bank's file or URL. It is created if need be.")],
    files: Annotated[
        list[Path],
        typer.Argument(help="Tables, JSON, Moodle XML, GIFT, Aiken, QTI, or Word, LaTeX or text papers."),
    ],
    replace: Annotated[
        bool, typer.Option("--replace", help="Overwrite exercises that have the same id.")
    ] = False,
    column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FIELD=NAME",
            help="Say which column holds a field, as in stem=Aufgabe, answer=2 or options=X,Y,Z. Repeatable.",
        ),
    ] = None,
    encoding: Encoding = None,
    model: ModelFolder = None,
    as_json: Json = False,
) -> None:
    """Add the exercises of files to a bank. A file is added whole or, if it cannot be read, not at all."""
    from mathkin.bank import Bank, Ledger
    from mathkin.bank.importing import FileReport
    from mathkin.formats import read_exercises

    _check_bank_name(bank)
    _check_file_names(files)
    if not all("=" in pair for pair in column or ()):
        raise typer.BadParameter("--column takes FIELD=NAME, as in stem=Aufgabe")
    columns = dict(pair.split("=", 1) for pair in column or ())
    given = Ledger()
    with Bank(bank, model) as opened:
        for done, file in enumerate(files, 1):
            reading = read_exercises(file, encoding=encoding, columns=columns)
            reading.logs_notes = False
            try:
                report = opened.add(with_progress(reading, "Adding"), replace=replace, given=given)
            except MathkinError:
                if files[done:]:
                    show(f"Stopped at {file}. Also not added: {', '.join(map(str, files[done:]))}", err=True)
                raise
            outcome = FileReport.of(str(file), reading, report)
            if as_json:
                show_json(outcome)
                continue
            counts = f"{outcome.added} added, {outcome.updated} updated, {outcome.unchanged} unchanged"
            show(f"{file}: {counts}, {len(outcome.skipped)} skipped")
            _show_notes(outcome.skipped)
            _show_notes(outcome.notes)


def export(
    bank: BankName,
    file: Annotated[
        Path, typer.Argument(help="A .csv, .tsv, .xlsx, .jsonl, .jsonl.gz, .xml (Moodle) or .gift.")
    ],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")] = False,
    as_json: Json = False,
) -> None:
    """Write every exercise of a bank to a file that reads back the same."""
    from mathkin.bank.address import is_url
    from mathkin.formats import write_exercises

    _check_file_names([file])
    if file.exists() and not is_url(bank) and Path(bank).exists() and file.samefile(bank):
        raise InputError(f"{file}: is the bank itself; choose another name")
    with open_bank(bank, None) as opened:
        report = write_exercises(with_progress(opened, "Exporting", len(opened)), file, overwrite=overwrite)
    if as_json:
        return show_json(report, file=str(file))
    show(f"{file}: {report.written} written")
    return _show_notes(report.notes)


def _check_bank_name(bank: str) -> None:
    from mathkin.bank.address import MEMORY, is_url
    from mathkin.formats.reading import SUFFIXES

    if bank in (SAMPLE, MEMORY):
        raise InputError(
            f"{bank} is not a file, so nothing added to it would be kept; name one such as bank.db"
        )
    if not is_url(bank) and Path(bank.lower().removesuffix(".gz")).suffix in SUFFIXES:
        raise InputError(
            f"{bank} is named like a file of questions; put the bank first: mathkin add bank.db {bank} …"
        )


def _check_file_names(files: list[Path]) -> None:
    """Refuse a bank's URL in the place of a file, without repeating its password."""
    from mathkin.bank.address import is_url

    if any(is_url(str(file)) for file in files):
        raise InputError("To move a bank, export it to a .jsonl.gz file, and add that file to the other bank")


def _show_notes(notes: list["Note"]) -> None:
    for note in notes[:_SHOWN_NOTES]:
        show(f"  {note}")
    if len(notes) > _SHOWN_NOTES:
        show(f"  … and {len(notes) - _SHOWN_NOTES} more, which --json lists")
