"""Count the problems of a file that yield a variant, and the causes where none is written.

python benchmarks/variants.py FILE [--every N] [--list]
"""

import argparse
from collections import Counter
from itertools import islice
from pathlib import Path

from mathkin import read_exercises
from mathkin.teaching import variants


def main() -> None:
    """Print each outcome's share."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--every", type=int, default=1, help="Take only every Nth problem.")
    parser.add_argument("--list", action="store_true", help="Show each variant below its original.")
    arguments = parser.parse_args()
    causes = Counter[str]()
    for exercise in islice(read_exercises(arguments.file), 0, None, arguments.every):
        found = variants(exercise)
        causes[found.cause or "varied"] += 1
        for variant in found.exercises if arguments.list else ():
            print(f"{exercise.stem}\t{exercise.answer}\n{variant.stem}\t{variant.answer}\n")
    total = causes.total()
    print(f"{total} problems")
    print(", ".join(f"{cause} {count / total:.1%}" for cause, count in causes.most_common()))


if __name__ == "__main__":
    main()
