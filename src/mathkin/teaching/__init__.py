"""Whole tasks of a teacher, built from the parts below."""

from typing import TYPE_CHECKING

from mathkin.lazy import lazy_names
from mathkin.teaching.marking.marked_copy import write_marked_copy
from mathkin.teaching.marking.marker import mark_class
from mathkin.teaching.marking.results import (
    AnswerGroup,
    MarkedAnswer,
    MarkedClass,
    MarkedSheet,
    Proposal,
    QuestionSummary,
    StudentTotal,
    Tally,
)
from mathkin.teaching.marking.rulings import NewKey, Overrule

if TYPE_CHECKING:
    from mathkin.teaching.auditing import Finding, audit, key_notes
    from mathkin.teaching.parallel import Counterpart, WorkedExample, parallel_paper, swapped, worked_example
    from mathkin.teaching.practising import Practice, Suggestion, class_practice, practice
    from mathkin.teaching.varying.variants import Variants, variants
else:  # Marking alone needs neither NumPy nor the model.
    __getattr__ = lazy_names(
        __name__,
        {
            "auditing": ("Finding", "audit", "key_notes"),
            "parallel": ("Counterpart", "WorkedExample", "parallel_paper", "swapped", "worked_example"),
            "practising": ("Practice", "Suggestion", "class_practice", "practice"),
            "varying.variants": ("Variants", "variants"),
        },
    )

__all__ = [
    "AnswerGroup",
    "Counterpart",
    "Finding",
    "MarkedAnswer",
    "MarkedClass",
    "MarkedSheet",
    "NewKey",
    "Overrule",
    "Practice",
    "Proposal",
    "QuestionSummary",
    "StudentTotal",
    "Suggestion",
    "Tally",
    "Variants",
    "WorkedExample",
    "audit",
    "class_practice",
    "key_notes",
    "mark_class",
    "parallel_paper",
    "practice",
    "swapped",
    "variants",
    "worked_example",
    "write_marked_copy",
]
