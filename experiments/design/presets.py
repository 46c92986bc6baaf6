"""What the presets of all kinds of study are made with."""

from collections.abc import Iterable, Sequence

from experiments.blocks import wording
from experiments.blocks.task import kind_of
from experiments.blocks.texts import all_texts
from experiments.models import Exit, ExitReason, Question, Study
from games.catalogue import TIC_TAC_TOE
from games.models import Game

# (condition, prompt, options, the right option from 1, explanation)
Quiz = Sequence[tuple[str, str, list[str], int, str]]
# (key, condition, prompt, a slider's three labels or none for free text)
Survey = Sequence[tuple[str, str, str, tuple[str, ...]]]


def condition_of(preset: str) -> str:
    return "" if preset == "both" else preset


def furnish(study: Study, quiz: Quiz, survey: Survey) -> None:
    """Save a new study with tic-tac-toe, and with its own copy of all the default words."""
    study.texts = all_texts(study)
    study.save()
    study.anchors.add(Game.of(TIC_TAC_TOE))
    add_exits(study)
    for order, (condition, prompt, options, answer, explanation) in enumerate(quiz, 1):
        study.quiz_items.create(
            order=order,
            condition=condition,
            prompt=prompt,
            options="\n".join(options),
            answer=answer,
            explanation=explanation,
        )
    for order, (key, condition, prompt, labels) in enumerate(survey, 1):
        study.questions.create(
            order=order,
            key=key,
            condition=condition,
            prompt=prompt,
            kind=Question.Kind.SLIDER if labels else Question.Kind.TEXT,
            **dict(zip(("low", "middle", "high"), labels, strict=False)),
        )


def add_exits(study: Study) -> None:
    Exit.objects.bulk_create(
        Exit(
            study=study,
            reason=reason,
            message=message,
            earns_reward=reason == ExitReason.COMPLETED,
        )
        for reason, message in {**wording.EXIT_MESSAGES, **kind_of(study).exits}.items()
    )


def add_sets(study: Study, sets: Iterable[Iterable[str]]) -> None:
    """Each set is a list of canonical codes. Games that everybody gets are left out of them."""
    for number, codes in enumerate(sets, 1):
        games = set(map(Game.of, codes))
        study.sets.create(name=f"Set {number}").games.set(games - {*study.anchors.all()})
