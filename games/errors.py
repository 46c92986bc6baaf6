from groundwork.errors import InputError


class BadRules(InputError):
    """A game code or a set of rules that describes no game."""


class IllegalMove(InputError):
    """A move that the position does not allow."""
