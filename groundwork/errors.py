"""Errors whose messages are for users."""


class InputError(ValueError):
    """Something a user gave us is wrong. The message is fit to show them as it is."""


class Refused(InputError):
    """A well-formed request that the state of things does not allow."""

    status = 409


class UnknownLink(Refused):
    status = 404


class Forbidden(Refused):
    status = 403


class TooOften(Refused):
    status = 429


def quoted(value: object, limit: int = 60) -> str:
    """Quote a user's input on one short line, for an error message."""
    text = repr(value)
    return text if len(text) <= limit else f"{text[:limit]}..."
