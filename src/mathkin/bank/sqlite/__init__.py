"""A bank in one SQLite file, or in memory."""

from mathkin.bank.sqlite.store import SQLiteStore

__all__ = ["SQLiteStore"]
