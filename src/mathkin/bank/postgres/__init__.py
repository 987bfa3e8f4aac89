"""A bank in PostgreSQL with pgvector, which any number of processes can share."""

from mathkin.bank.postgres.store import PostgresStore

__all__ = ["PostgresStore"]
