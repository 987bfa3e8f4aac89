"""The exceptions that mathkin raises on purpose. Each message is written to be shown to a user."""


class MathkinError(Exception):
    """The base of every error below."""


class InputError(MathkinError, ValueError):
    """An argument or a file cannot be used as given."""


class BankError(MathkinError):
    """A bank cannot be opened, read or written."""


class BankUnavailableError(BankError):
    """The connection to a bank's database was refused or lost. It is safe to try again."""


class ModelError(MathkinError):
    """A model folder is missing, incomplete or of another format."""


class MissingExtraError(MathkinError):
    """An optional library is not installed."""
