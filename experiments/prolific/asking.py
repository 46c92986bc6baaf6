"""The history of the calls that spend money or change a status."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from experiments.models import Study
from experiments.prolific.client import NotDone, Unknown
from experiments.researchers import history


@contextmanager
def asking(user: Any, study: Study, action: str) -> Iterator[None]:
    """It is recorded first, so that a crash leaves a trace. Prolific's words may hold ids."""
    history.record(user, study, f"Asked Prolific to {action}.")
    try:
        yield
    except NotDone:
        history.record(user, study, f"Prolific did not {action}.")
        raise
    except Unknown as error:
        history.record(user, study, f"It is unknown whether Prolific did {action}.")
        raise Unknown(f"{error} It is unknown whether Prolific did {action}.") from None
