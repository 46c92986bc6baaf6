class InputError(ValueError):
    """Something a user gave us is wrong. The message is fit to show them as it is."""


class BadRules(InputError):
    """A game code or a set of rules that describes no game."""


class IllegalMove(InputError):
    """A move that the position does not allow."""


def quoted(value: object, limit: int = 60) -> str:
    """Quote a user's input on one short line, for an error message."""
    text = repr(value)
    return text if len(text) <= limit else f"{text[:limit]}..."
