"""The history of the calls that spend money or change a status."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from experiments.models import Study
from experiments.prolific.client import NotDone, Unknown
from experiments.researchers import history


@contextmanager
def asking(user: Any, study: Study, action: str) -> Iterator[None]:
    """The request is recorded before it is made, so that a crash leaves a trace.

    Prolific's error is not recorded, since it may hold recruiter ids and the history is exported.
    """
    history.record(user, study, f"Asked Prolific to {action}.")
    try:
        yield
    except NotDone:
        history.record(user, study, f"Prolific did not {action}.")
        raise
    except Unknown as error:
        unknown = f"The outcome of the request to {action} is unknown."
        history.record(user, study, unknown)
        raise Unknown(f"{error} {unknown}") from None
