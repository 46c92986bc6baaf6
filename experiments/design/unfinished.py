"""A study is built and deleted in many short writes. Meanwhile it is unfinished, and so unseen."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.db import models, transaction
from django.db.models import Max, Q
from django.utils import timezone

from experiments.models import Block, Study, Trial
from experiments.models.study import UNFINISHED
from experiments.researchers.exports import discard_exports
from experiments.researchers.making_way import remove_in_portions
from experiments.tasks.play.models import Match
from games.models import Game
from groundwork.jobs.queue import cancel_job, delete_job
from groundwork.portions import delete_in_portions, portions_to_write

_ABANDONED_AFTER = timedelta(hours=1)
_PARTS_AT_ONCE = 500
_IMPORTED_AT_ONCE = 50


@contextmanager
def building(study: Study, *, owner: Any, **finished: Any) -> Iterator[None]:
    """For a new study, which is saved as unfinished. It ends as a draft, or leaves nothing.

    `finished` are further values that it gets in the one write that lets it be seen.
    """
    long_ago = timezone.now() - _ABANDONED_AFTER
    for abandoned in Study.objects.filter(status=UNFINISHED, created_at__lt=long_ago):
        dismantle(abandoned)
    last_old_game = Game.objects.aggregate(last=Max("pk", default=0))["last"]
    try:
        yield
        _finish(study, {"status": Study.Status.DRAFT, "owner": owner} | finished)
    except (Exception, KeyboardInterrupt):
        if study.pk:
            _undo(study, last_old_game)
        raise


@transaction.atomic
def _finish(study: Study, values: dict[str, Any]) -> None:
    for name, value in values.items():
        setattr(study, name, value)
    study.save(update_fields=list(values))


def _undo(study: Study, last_old_game: int) -> None:
    used = Q(pk__in=study.rule_texts.values("game"))
    for path in ("games", "anchors", "sets__games"):
        used |= Q(pk__in=study.blocks.values(path))
    new_games = list(Game.objects.filter(used, pk__gt=last_old_game).values_list("pk", flat=True))
    for job in study.jobs.all():
        delete_job(job)
    dismantle(study)
    for keys in portions_to_write(new_games, _PARTS_AT_ONCE):
        _delete_unless_used(keys)


@transaction.atomic
def _delete_unless_used(keys: list[int]) -> None:
    """Somebody else may have taken up a new game meanwhile."""
    games = Game.objects.filter(pk__in=keys)
    for relation in _relations_to(Game):
        name = relation.field.name
        users = relation.related_model._base_manager.filter(**{f"{name}__in": keys})
        games = games.exclude(pk__in=users.values(name))
    games.delete()


def dismantle(study: Study) -> None:
    """Delete an unfinished study."""
    for job in study.jobs.all():
        cancel_job(job)
    discard_exports(study.exports.all())
    delete_in_portions(study.reports.all(), 1)
    remove_in_portions(study.participants.all())
    if study.citation:
        _delete_imported_data(study)
    for relation in _relations_to(Block):
        if relation.on_delete is models.CASCADE:
            in_study = {f"{relation.field.name}__study": study}
            parts = relation.related_model._base_manager.filter(**in_study)
            delete_in_portions(parts, _PARTS_AT_ONCE)
    with transaction.atomic():
        remove_in_portions(study.participants.all())  # a worker may have added its last one
        Study.objects.filter(pk=study.pk).delete()


def _delete_imported_data(study: Study) -> None:
    """Matches and trials go first, since one person may have thousands."""
    delete_in_portions(Match.objects.filter(pair__study=study), _IMPORTED_AT_ONCE)
    delete_in_portions(Trial.objects.filter(block__study=study), _PARTS_AT_ONCE)
    delete_in_portions(study.pairs.all(), _IMPORTED_AT_ONCE)
    delete_in_portions(study.participants.all(), _IMPORTED_AT_ONCE)


def _relations_to(model: type[models.Model]) -> list[Any]:
    fields = model._meta.get_fields(include_hidden=True)
    return [field for field in fields if isinstance(field, models.ManyToOneRel)]
