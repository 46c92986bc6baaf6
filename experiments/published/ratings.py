from collections import defaultdict
from functools import partial
from pathlib import Path

from experiments.design.presets import rating_study
from experiments.models import Block, Judgement, Participant, Step, Study, Trial
from experiments.published.rating_file import Rating, read_ratings
from experiments.published.studies import add_person, import_once
from experiments.tasks.questionnaire.models import SurveyAnswer
from experiments.tasks.rating.models import ScratchpadEvent
from games.models import Game

SLUG = "collins2026-rating"
_THINK_SECONDS = 60


def import_ratings(folder: Path) -> tuple[Study, bool]:
    """Return the study, and whether it is new. The files are checked either way."""
    store = partial(_store, ratings=read_ratings(folder))
    return import_once(SLUG, "zero-shot ratings", rating_study, store)


def _store(study: Study, ratings: list[Rating]) -> None:
    games = {game.code: game for game in study.all_games}
    block = study.blocks.get(key="rating")
    survey = study.blocks.get(key="survey")
    by_person = defaultdict(list)
    for rating in ratings:
        by_person[rating.person].append(rating)
    for pseudonym, given in sorted(by_person.items()):
        person = add_person(block, pseudonym, given[0].condition)
        SurveyAnswer.objects.create(
            participant=person, block=survey, question="experience_sum", value=given[0].experience
        )
        given.sort(key=lambda rating: games[rating.game].pk)
        _store_trials(block, person, given, games)


def _store_trials(
    block: Block, person: Participant, ratings: list[Rating], games: dict[str, Game]
) -> None:
    """The order of a person's games is not published, so the trials have no numbers."""
    trials = []
    judgements = []
    steps: list[Step] = []
    events = []
    for rating in ratings:
        trial = Trial(
            participant=person,
            block=block,
            condition=person.condition,
            game=games[rating.game],
            rule_text=rating.rule_text,
        )
        trials.append(trial)
        judgements.append(Judgement(trial=trial, **rating.sliders))
        step = partial(Step, participant=person, block=block, trial=trial)
        think = step(
            number=len(steps) + 1,
            name="think",
            wait_seconds=_THINK_SECONDS,
            response_ms=rating.think_ms,
        )
        steps += [think, step(number=think.number + 1, name="rate", response_ms=rating.response_ms)]
        rows, cols = trial.game.rules.shown_size
        events += [
            ScratchpadEvent(
                step=think,
                key=str(index),
                action=action,
                cell=cell,
                colour=colour,
                rows=rows,
                cols=cols,
            )
            for index, (action, cell, colour) in enumerate(rating.scratchpad)
        ]
    Trial.objects.bulk_create(trials)
    Judgement.objects.bulk_create(judgements)
    Step.objects.bulk_create(steps)
    ScratchpadEvent.objects.bulk_create(events)
