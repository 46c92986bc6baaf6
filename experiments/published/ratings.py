from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path

from experiments.design.presets import rating_study
from experiments.models import Judgement, Step, Study, Trial
from experiments.outside.studies import add_people
from experiments.published.rating_file import Rating, read_ratings
from experiments.published.studies import import_once
from experiments.tasks.questionnaire.models import SurveyAnswer
from experiments.tasks.rating.models import ScratchpadEvent
from groundwork.plain_rows import insert_rows

SLUG = "collins2026-rating"
_THINK_SECONDS = 60
_OF_AN_EVENT = ("step", "key", "action", "cell", "colour", "rows", "cols")


def import_ratings(folder: Path) -> tuple[Study, bool]:
    """Return the study, and whether it is new. The files are checked either way."""
    store = partial(_store, ratings=read_ratings(folder))
    return import_once(SLUG, "zero-shot ratings", rating_study, store)


def _store(study: Study, ratings: list[Rating]) -> None:
    """The order of a person's games is not published, so the trials have no numbers."""
    study.already_filtered = True  # the authors publish their ratings without the outliers
    study.save(update_fields=["already_filtered"])
    games = {game.code: game for game in study.all_games}
    block = study.blocks.get(key="rating")
    firsts: dict[str, Rating] = {}
    for rating in sorted(ratings, key=lambda rating: rating.person):
        firsts.setdefault(rating.person, rating)
    people = add_people(block, {name: first.condition for name, first in firsts.items()})
    survey = study.blocks.get(key="survey")
    SurveyAnswer.objects.bulk_create(
        SurveyAnswer(
            participant=people[name],
            block=survey,
            question="experience_sum",
            value=first.experience,
        )
        for name, first in firsts.items()
    )
    ratings = sorted(ratings, key=lambda rating: (rating.person, games[rating.game].pk))
    trials = Trial.objects.bulk_create(
        Trial(
            participant_id=people[rating.person].pk,
            block_id=block.pk,
            condition=people[rating.person].condition,
            game_id=games[rating.game].pk,
            rule_text=rating.rule_text,
        )
        for rating in ratings
    )
    rated = list(zip(trials, ratings, strict=True))
    Judgement.objects.bulk_create(
        Judgement(trial_id=trial.pk, **rating.sliders) for trial, rating in rated
    )
    steps = Step.objects.bulk_create(_steps(rated))
    thinking = [step for step in steps if step.name == "think"]
    events = (
        (step.pk, str(index), *event, *games[rating.game].rules.shown_size)
        for step, rating in zip(thinking, ratings, strict=True)
        for index, event in enumerate(rating.scratchpad)
    )
    insert_rows(ScratchpadEvent, _OF_AN_EVENT, events)


def _steps(rated: list[tuple[Trial, Rating]]) -> Iterator[Step]:
    numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(1))  # by person
    for trial, rating in rated:
        number = numbers[rating.person]
        step = partial(
            Step, participant_id=trial.participant_id, block_id=trial.block_id, trial_id=trial.pk
        )
        yield step(
            number=next(number),
            name="think",
            wait_seconds=_THINK_SECONDS,
            response_ms=rating.think_ms,
        )
        yield step(number=next(number), name="rate", response_ms=rating.response_ms)
