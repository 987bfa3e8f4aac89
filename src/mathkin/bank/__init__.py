"""A bank of exercises in SQLite or PostgreSQL: search by likeness and keywords, and duplicates."""

from mathkin.bank.bank import Bank
from mathkin.bank.contents import Contents
from mathkin.bank.duplicates import Group
from mathkin.bank.intake import AddReport, Skipped
from mathkin.bank.ledger import Ledger
from mathkin.bank.ranker import CLOSE
from mathkin.bank.relation import Match, Relation
from mathkin.bank.suggestions import Suggestion, suggest_concepts

__all__ = [
    "CLOSE",
    "AddReport",
    "Bank",
    "Contents",
    "Group",
    "Ledger",
    "Match",
    "Relation",
    "Skipped",
    "Suggestion",
    "suggest_concepts",
]
