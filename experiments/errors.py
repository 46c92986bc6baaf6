from games import InputError


class Refused(InputError):
    """A well-formed request that the state of things does not allow."""

    status = 409


class UnknownLink(Refused):
    status = 404


class Forbidden(Refused):
    status = 403


class TooOften(Refused):
    status = 429
