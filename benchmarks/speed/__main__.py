"""Time mathkin's features beside their peers, and print the tables of docs/speed.md. It needs Linux.

python -m benchmarks.speed --problems FILE... --exercises FILE... --work DIR [--only FEATURE...] [--quick]
"""

import argparse
import compileall
import json
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import asdict
from importlib import import_module
from itertools import islice
from pathlib import Path

import mathkin
from benchmarks.speed.cases import Case, Result
from benchmarks.speed.inputs import Inputs
from benchmarks.speed.tables import Row, line, report

# The functions that yield each feature's cases. A case's process imports no other feature's modules.
FEATURES = {
    "start": ["starting.cases"],
    "solve": ["solving.cases", "problems.solve_cases"],
    "grade": ["grading.cases"],
    "normalise": ["problems.normalise_cases"],
    "import": ["searching.import_cases"],
    "similar": ["searching.similar_cases"],
    "duplicates": ["searching.duplicates_cases"],
    "audit": ["whole_bank.audit_cases"],
    "sheets": ["sheets.cases", "printing.cases"],
    "export": ["whole_bank.export_cases"],
    "clients": ["clients.cases"],
    "postgresql": ["postgresql.cases"],
}


def cases_of(feature: str, inputs: Inputs) -> Iterator[Case]:
    """Yield a feature's cases, making the files that they need on the way."""
    for source in FEATURES[feature]:
        module, function = source.split(".")
        yield from getattr(import_module(f"{__package__}.{module}"), function)(inputs)


def measure_apart(feature: str, number: int, side: str) -> Result | None:
    """Measure a case or its peer in a new process, so that memory and caches are its own."""
    command = [sys.executable, "-m", __package__, *sys.argv[1:], "--case", feature, str(number), side]
    ended = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    return None if ended.returncode else Result(**json.loads(ended.stdout.splitlines()[-1]))


def run(features: list[str], inputs: Inputs, containing: str) -> list[str]:
    """Measure and print. A case that fails does not stop the others; return the names of those that did."""
    compileall.compile_dir(Path(mathkin.__file__).parent, quiet=1)  # as installing it does
    rows, failed = [], []
    for feature in features:
        peers: dict[str, Result | None] = {}
        for number, case in enumerate(cases_of(feature, inputs)):
            if containing not in (name := f"{feature}: {case.work}, {case.through}"):
                continue
            if case.peer and case.peer.name not in peers:
                peers[case.peer.name] = measure_apart(feature, number, "peer")
            if result := measure_apart(feature, number, "mathkin"):
                rows.append(Row(feature, case, result, case.peer and peers[case.peer.name]))
                print(feature, line(rows[-1]), file=sys.stderr)
            else:
                failed.append(name)
        failed += [name for name, result in peers.items() if not result]
    print("\n".join(report(inputs, rows)))
    return failed


def main() -> None:
    """Run the benchmark, or for a run of it one case."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    files = {"type": Path, "nargs": "+", "required": True, "metavar": "FILE"}
    parser.add_argument("--problems", **files, help="word problems with their answers")
    parser.add_argument("--exercises", **files, help="exercises to fill banks with")
    parser.add_argument("--work", type=Path, required=True, metavar="DIR", help="keeps banks between runs")
    parser.add_argument("--only", nargs="+", choices=FEATURES, metavar="FEATURE", help=", ".join(FEATURES))
    parser.add_argument("--containing", default="", metavar="TEXT", help="only the rows that have this text")
    parser.add_argument("--postgresql", metavar="URL", help="a database that the benchmark may fill")
    parser.add_argument("--quick", action="store_true", help="toy sizes, to see that every case runs")
    parser.add_argument("--case", nargs=3, help=argparse.SUPPRESS)
    given = parser.parse_args()
    inputs = Inputs(given.problems, given.exercises, given.work, given.quick, given.postgresql)
    if given.case:
        feature, number, side = given.case
        case = next(islice(cases_of(feature, inputs), int(number), None))
        print(json.dumps(asdict((case.peer if side == "peer" else case).measure())))
    elif failed := run(given.only or list(FEATURES), inputs, given.containing):
        sys.exit(f"Failed: {'; '.join(failed)}")


if __name__ == "__main__":
    main()
