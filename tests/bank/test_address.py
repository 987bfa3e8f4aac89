import pytest
from typer.testing import CliRunner

from mathkin.bank import Bank
from mathkin.bank.address import connection_url, short_name, shown
from mathkin.cli import app
from mathkin.errors import BankError, BankUnavailableError, InputError


@pytest.mark.parametrize(
    ("address", "without_password", "name"),
    [
        ("postgresql://ann:s3:cr?et@db:5432/school", "postgresql://ann@db:5432/school", "school"),
        ("postgres://db/x?password=s3&sslmode=require", "postgresql://db/x?sslmode=require", "x"),
        (" PostgreSQL+psycopg://:s3@db?sslpassword=s3\n", "postgresql://db", "PostgreSQL"),
        ("postgresql:///x?host=/run/pg", "postgresql:///x?host=/run/pg", "x"),
        ("postgresql/bank.db", "postgresql/bank.db", "bank.db"),
        ("C://banks/a@b.db", "C://banks/a@b.db", "a@b.db"),
    ],
)
def test_an_address_is_shown_without_its_password(address, without_password, name):
    assert (shown(address), short_name(address)) == (without_password, name)


def test_the_password_reaches_the_database():
    assert connection_url("postgres+psycopg2://ann:s%403@db/x") == "postgresql://ann:s%403@db/x"


@pytest.mark.parametrize(
    ("url", "advice"),
    [
        ("mysql://ann:secret@/x", "is neither"),
        ("jdbc:postgresql:///x?password=secret", "is neither"),
        ("postgresql:/ann:secret@db/x", "is neither"),
        ("postgresql//ann:secret@db/x", "is neither"),
        ("postgresql:///x?pasword=secret", 'no option "pasword"'),
        ("host=/tmp password=secret", "is neither"),
        ("postgresql:///x?password=a&secret", "%26"),
        ("postgresql://ann:a@secret@/x", "%40"),
        ("postgresql://ann:a/secret@/x", "%2F"),
        ("postgresql://ann:100%secret@/x", "%25"),
        ("postgresql:///x?colour=red", "colour"),
    ],
)
def test_a_bad_url_is_refused_without_its_password(url, advice):
    with pytest.raises(BankError, match=advice) as caught:
        Bank(url)
    assert "secret" not in f"{caught.value} {caught.value.__cause__}"


def test_a_server_that_is_not_there_is_named_without_the_password(tmp_path):
    with pytest.raises(BankUnavailableError, match=r"postgresql://ann@/x.*cannot connect") as caught:
        Bank(f"postgresql://ann:secret@/x?host={tmp_path}")
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize("command", ["add", "export"])
def test_a_url_in_the_place_of_a_file_is_explained(command, path):
    with pytest.raises(InputError, match=r"^To move a bank"):
        CliRunner().invoke(app, [command, str(path), "postgresql://ann:secret@/x"], catch_exceptions=False)
