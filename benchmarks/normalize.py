"""Measure the normal form on files of exercises: how many formulas parse, and idempotence.

Usage: python benchmarks/normalize.py FILE.jsonl.gz...
"""

import argparse
import gzip
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from mathkin.text.formula import FormulaError, parse
from mathkin.text.markup import Pictures, plain_text
from mathkin.text.markup.delimiters import BEGIN, END, mark_formulas
from mathkin.text.normal import normalize

_FORMULA = re.compile(f"{BEGIN}([^{END}]*){END}")


def formulas(text: str) -> Iterator[str]:
    """Yield each delimited formula that shows something, less the sentence's punctuation at its end."""
    for latex in _FORMULA.findall(mark_formulas(Pictures().set_aside(text))):
        if linear := re.sub(r"(?<!\.\.)[ .,;:?。、]+$", "", plain_text(rf"\({latex}\)")):
            yield linear


def measure(path: Path, *, show_failures: bool) -> Counter[str]:
    """Count the texts and formulas of one file."""
    with (
        gzip.open(path, "rt", encoding="utf-8")
        if path.suffix == ".gz"
        else path.open(encoding="utf-8") as file
    ):
        rows = [json.loads(line) for line in file]
    counts: Counter[str] = Counter()
    for row in rows:
        for text in filter(None, [row["stem"], *row.get("options", []), row.get("analysis")]):
            normal = normalize(text)
            counts.update(texts=1, unstable=int(normalize(normal) != normal))
            for formula in formulas(text):
                counts["formulas"] += 1
                try:
                    parse(formula)
                    counts["parsed"] += 1
                except FormulaError as error:
                    if show_failures:
                        print(f"{formula}\t{error}")
    return counts


def report(name: str, counts: Counter[str]) -> None:
    """Print one row of the table."""
    parsed = f"{counts['parsed'] / counts['formulas']:.2%}" if counts["formulas"] else "-"
    sizes = f"{counts['texts']:,} | {counts['formulas']:,}"
    print(f"| {name} | {sizes} | {parsed} | {counts['unstable']} |")


def main() -> None:
    """Print a Markdown table with a row for each file and one for them all."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="JSON lines with stem, options and analysis")
    parser.add_argument("--failures", action="store_true", help="also print each formula that does not parse")
    arguments = parser.parse_args()
    print("| File | Texts | Formulas | Parsed | Not idempotent |\n|---|--:|--:|--:|--:|")
    total: Counter[str] = Counter()
    for path in arguments.files:
        counts = measure(path, show_failures=arguments.failures)
        report(path.name.partition(".")[0], counts)
        total += counts
    report("All", total)


if __name__ == "__main__":
    main()
