import os
import uuid
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SERVER = os.environ.get("MATHKIN_TEST_POSTGRESQL")
NO_SERVER = "The PostgreSQL tests are skipped: run scripts/with-postgresql scripts/test to include them."


def pytest_terminal_summary(terminalreporter):
    if any(NO_SERVER in str(report.longrepr) for report in terminalreporter.getreports("skipped")):
        terminalreporter.write_line(NO_SERVER, yellow=True)


@pytest.fixture(scope="session")
def new_database():
    """Gives a context that holds the URL of an empty PostgreSQL database."""
    if not SERVER:
        pytest.skip(NO_SERVER)
    import psycopg

    parts = urlsplit(SERVER)

    @contextmanager
    def database(options=""):
        name = f"mathkin_test_{uuid.uuid4().hex}"
        with psycopg.connect(SERVER, autocommit=True) as admin:
            admin.execute(f"CREATE DATABASE {name} {options}")
            try:
                yield f"postgresql://{parts.netloc}/{name}?{parts.query or 'application_name=mathkin'}"
            finally:
                admin.execute(f"DROP DATABASE {name} WITH (FORCE)")

    return database


@pytest.fixture
def url(new_database):
    with new_database() as url:
        yield url
