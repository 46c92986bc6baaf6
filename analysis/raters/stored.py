"""Finding, storing and deleting raters. While one is stored or deleted, it is an unseen draft."""

from collections.abc import Iterable, Mapping
from datetime import timedelta
from typing import TYPE_CHECKING, Any, NamedTuple

from django.db import IntegrityError, transaction
from django.utils import timezone

from analysis.models import RaterSample, StoredRater
from groundwork.errors import InputError, Refused, quoted
from groundwork.jobs.queue import cancel_job
from groundwork.plain_rows import insert_rows
from groundwork.portions import delete_in_portions, portions_to_write
from modeling.rater_names import check_rater_name

if TYPE_CHECKING:
    from modeling.statistics.raters import Rater

_ABANDONED_AFTER = timedelta(hours=1)
_TEXTS_AT_ONCE = 100


class Sample(NamedTuple):
    game: str
    win: float | None = None
    draw: float | None = None
    payoff: float | None = None
    fun: float | None = None


def payoff_of(win: float, draw: float) -> float:
    """As for people's sliders, so `win` is the chance given that there is no draw."""
    return (100 - draw) * (2 * win - 100) / 10_000


def named(name: str) -> StoredRater | None:
    return StoredRater.objects.finished().filter(name__iexact=name).first()


def find_rater(name: str) -> "Rater":
    """For the statistics. A page first checks that the name is of a rater `visible_to` its user."""
    import pandas as pd  # it is slow to load

    from modeling.statistics.raters import Rater

    stored = named(name.strip())
    if not stored:
        # It names no others, since a report's job shows it to researchers who may not see them.
        raise InputError(f"There is no rater {quoted(name)}. The page Raters in admin lists them.")
    columns = ["game", "payoff", "fun"]
    rows = stored.samples.order_by("pk").values_list(*columns)
    return Rater(stored.name, pd.DataFrame(rows.iterator(), columns=columns))


def require_free(name: str) -> None:
    check_rater_name(name)
    if named(name):
        raise Refused(
            f"There is already a rater named {quoted(name)}. Use another name, or delete that one."
        )


def store_raters(samples: Mapping[str, Iterable[Sample]], **fields: Any) -> list[StoredRater]:
    """From each name's samples. Either all of them appear, or none does."""
    for name in samples:
        require_free(name)
    long_ago = timezone.now() - _ABANDONED_AFTER
    for abandoned in StoredRater.objects.filter(is_draft=True, created_at__lt=long_ago):
        delete_rater(abandoned)
    drafts: list[StoredRater] = []
    try:
        for name, of_the_rater in samples.items():
            drafts.append(StoredRater.objects.create(name=name, is_draft=True, **fields))
            _store_samples(drafts[-1], of_the_rater)
        _publish(drafts)
    except Exception:
        for draft in drafts:
            delete_rater(draft)
        raise
    return drafts


def _store_samples(rater: StoredRater, samples: Iterable[Sample]) -> None:
    for portion in portions_to_write(samples):
        rows = [(rater.pk, *sample) for sample in portion]
        with transaction.atomic():
            insert_rows(RaterSample, ("rater", *Sample._fields), rows)


def _publish(drafts: list[StoredRater]) -> None:
    try:
        with transaction.atomic():
            StoredRater.objects.filter(pk__in=[draft.pk for draft in drafts]).update(is_draft=False)
    except IntegrityError:
        raise Refused("A rater of the same name was stored meanwhile.") from None
    for draft in drafts:
        draft.is_draft = False


def delete_rater(rater: StoredRater) -> None:
    """Reports that were made with it stay."""
    StoredRater.objects.filter(pk=rater.pk).update(is_draft=True)
    for job in rater.jobs.all():
        cancel_job(job)
    delete_in_portions(rater.samples.all())
    delete_in_portions(rater.replies, _TEXTS_AT_ONCE)
    delete_in_portions(rater.prompts.all(), _TEXTS_AT_ONCE)
    StoredRater.objects.filter(pk=rater.pk).delete()
