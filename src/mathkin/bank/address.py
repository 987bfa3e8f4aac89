"""Where a bank is: a file, memory, or a PostgreSQL URL, whose password must never be shown."""

import re
from pathlib import Path

from mathkin.errors import BankError

MEMORY = ":memory:"

# A mistyped URL and libpq's "host=… password=…" count too, or each would be shown as the name of a file.
_URL = re.compile(
    r"\s*(?:[a-z][a-z0-9+.:-]+://|postgres[\w+]*(?::|/.*:.*@)|(?:host|server|dbname|user|password|port)\s*=)",
    re.IGNORECASE,
)
_SHOWN_OPTIONS = ("dbname", "host", "options", "port", "service", "sslmode", "user")
_POSTGRESQL = re.compile(r"postgres(?:ql)?(?:\+\w+)?", re.IGNORECASE)  # SQLAlchemy's URLs name a driver.
_PARTS = re.compile(
    r"(?:(?P<user>[^:@/?]*)(?::[^@/]*)?@)?(?P<place>[^@?]*)(?:\?(?P<options>(?:\w+=[^@&]*+&?)*+))?"
)


def is_url(address: str) -> bool:
    """Say whether an address is a URL of any kind, rather than a path."""
    return bool(_URL.match(address))


def connection_url(address: str) -> str:
    """Return a URL as libpq takes it.

    Raises:
        BankError: It is not PostgreSQL's, or it is unclear where its password ends.
    """
    return f"postgresql://{_parts(address)[0]}"


def shown(address: str) -> str:
    """Return an address without any password."""
    if not is_url(address):
        return address
    user, place, options = _parts(address).groups("")
    kept = "&".join(each for each in options.split("&") if each.partition("=")[0] in _SHOWN_OPTIONS)
    return f"postgresql://{user}{'@' * bool(user)}{place}{'?' * bool(kept)}{kept}"


def short_name(address: str) -> str:
    """Return the name of a bank's file or database, which tells nothing of where that is."""
    if not is_url(address):
        return Path(address).name
    return _parts(address)["place"].partition("/")[2] or "PostgreSQL"


def _parts(url: str) -> re.Match[str]:
    scheme, slashes, rest = url.strip().partition("://")
    if not (slashes and _POSTGRESQL.fullmatch(scheme)):
        raise BankError("A bank is a file, or a URL such as postgresql://user@host/database; this is neither")
    if not (parts := _PARTS.fullmatch(rest)):
        raise BankError("In the bank's URL, write an @, / or & of a name or password as %40, %2F or %26")
    return parts
