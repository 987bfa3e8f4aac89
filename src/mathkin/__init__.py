"""Solve, grade and find similar school mathematics exercises, in Chinese and English."""

from typing import TYPE_CHECKING

from mathkin.errors import (
    BankError,
    BankUnavailableError,
    InputError,
    MathkinError,
    MissingExtraError,
    ModelError,
)
from mathkin.exercise import Exercise
from mathkin.lazy import lazy_names

if TYPE_CHECKING:
    from mathkin.bank import Bank, Match
    from mathkin.formats import read_exercises, write_exercises
    from mathkin.grading import Grade, grade
    from mathkin.solver import Solution, solve, solve_many
    from mathkin.teaching import audit, class_practice, mark_class, parallel_paper, practice, variants
    from mathkin.text.normal import normalize
    from mathkin.text.quantities import Quantity, quantities

__all__ = [
    "Bank",
    "BankError",
    "BankUnavailableError",
    "Exercise",
    "Grade",
    "InputError",
    "Match",
    "MathkinError",
    "MissingExtraError",
    "ModelError",
    "Quantity",
    "Solution",
    "audit",
    "class_practice",
    "grade",
    "mark_class",
    "normalize",
    "parallel_paper",
    "practice",
    "quantities",
    "read_exercises",
    "solve",
    "solve_many",
    "variants",
    "write_exercises",
]

__getattr__ = lazy_names(
    __name__,
    {
        "bank": ("Bank", "Match"),
        "formats": ("read_exercises", "write_exercises"),
        "grading": ("Grade", "grade"),
        "solver": ("Solution", "solve", "solve_many"),
        "teaching": ("audit", "class_practice", "mark_class", "parallel_paper", "practice", "variants"),
        "text.normal": ("normalize",),
        "text.quantities": ("Quantity", "quantities"),
    },
)


def __dir__() -> list[str]:
    return __all__
