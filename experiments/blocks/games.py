"""Which games a person gets in a block."""

from collections.abc import Sequence

from django.db.models import QuerySet

from experiments.blocks.registry import task_of
from experiments.blocks.task import Task
from experiments.blocks.texts import rule_text_in
from experiments.models import Block, Participant, Trial
from games.models import Game


def games_each(block: Block) -> int:
    return block.recall(
        "games each", lambda: task_of(origin_of(block).as_in(block.levels)).games_each()
    )


def inherited_games(block: Block, participant: Participant) -> list[Game]:
    """Those that they have been shown in the block that this one takes its games from."""
    source = block.games_from
    assert source
    if not participant.passages.filter(block=source).exists():  # a preview of this block alone
        return _example_games(origin_of(block))
    shown = source.trials.filter(participant=participant, steps__started_at__isnull=False)
    return list(Game.objects.filter(pk__in=shown.values("game")).order_by("pk"))


def deal_trials(task: Task, participant: Participant) -> list[Trial]:
    """A trial for each of the block's games, or of one of its sets, in an order of their own."""
    block = task.block
    rng = task.rng_for(participant)
    if block.games_from:
        games = inherited_games(block, participant)
    elif block.sets.exists():
        games = rng.choice(list(block.sets.all())).all_games
    else:
        games = block.all_games
    rng.shuffle(games)
    return create_trials(block, participant, games)


def create_trials(
    block: Block, participant: Participant, games: Sequence[Game], condition: str = ""
) -> list[Trial]:
    """In the order of `games`. A game that comes again is a further round of it."""
    study = participant.study
    reworded = study.recall("rules", lambda: dict(study.rule_texts.values_list("game", "text")))
    return Trial.objects.bulk_create(
        Trial(
            participant=participant,
            block=block,
            game=game,
            number=number,
            round=games[:number].count(game),
            condition=condition,
            rule_text=reworded.get(game.pk) or rule_text_in(study, game.rules),
        )
        for number, game in enumerate(games, 1)
    )


def trials_in(block: Block, participant: Participant) -> QuerySet[Trial]:
    return participant.trials.filter(block=block).select_related("game").order_by("number")


def set_problems(block: Block) -> list[str]:
    """For the tasks that give everybody one set of games, and show matches of them."""
    found = []
    if not block.games_from:
        sizes = {len(game_set.all_games) for game_set in block.sets.all()}
        if not sizes or 0 in sizes:
            found.append("It needs at least one set of games.")
        if len(sizes) > 1:
            found.append(
                "Its sets must all have the same number of games, as everybody is paid alike."
            )
    infinite = [game.code for game in block.all_games if game.rules.infinite]
    if infinite:
        found.append(f"No screen can show all of an infinite board: remove {'; '.join(infinite)}.")
    return found


def origin_of(block: Block) -> Block:
    """The block that names the games."""
    return origin_of(block.games_from) if block.games_from else block


def _example_games(block: Block) -> list[Game]:
    first_set = block.sets.first()
    return first_set.all_games if first_set else block.all_games[: games_each(block)]
