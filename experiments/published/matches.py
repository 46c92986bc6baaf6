from collections import Counter, defaultdict
from functools import partial
from pathlib import Path

from experiments.design.presets import play_study
from experiments.models import Judgement, Participant, Study, Trial
from experiments.published.match_file import RecordedMatch, read_matches
from experiments.published.studies import add_person, import_once
from experiments.tasks.play.models import DrawOffer, Match, Move, Pair, Player, Seating
from games.models import Game

SLUG = "collins2026-play"


def import_matches(folder: Path) -> tuple[Study, bool]:
    """Return the study, and whether it is new. The files are checked either way."""
    store = partial(_store, recorded=read_matches(folder))
    return import_once(SLUG, "live play", play_study, store)


def count_irregular(study: Study) -> Counter[str]:
    flags = Match.objects.filter(pair__study=study).values_list("irregular", flat=True)
    return Counter(" ".join(flags).split())


def _store(study: Study, recorded: list[RecordedMatch]) -> None:
    games = {game.code: game for game in study.all_games}
    block = study.blocks.get(key="play")
    codes_by_set = {
        game_set: {game.code for game in game_set.games.all()} for game_set in block.sets.all()
    }
    by_pair = defaultdict(list)
    for match in sorted(recorded, key=lambda match: games[match.game].pk):
        by_pair[match.pair].append(match)
    for name, matches in sorted(by_pair.items()):
        played = {match.game for match in matches}
        played_sets = [game_set for game_set, codes in codes_by_set.items() if codes <= played]
        pair = study.pairs.create(
            block=block,
            name=name,
            kind=Participant.Kind.HUMAN,
            condition=matches[0].condition,
            game_set=played_sets[0],
            ending=Pair.Ending.COMPLETED,
        )
        players = {
            person: pair.players.create(
                block=block, participant=add_person(block, person, pair.condition), side=side
            )
            for side, person in enumerate(sorted(matches[0].people), 1)
        }
        for match in matches:
            seats = [players[person] for person in match.people]
            _store_match(pair, match, games[match.game], seats)


def _store_match(pair: Pair, record: RecordedMatch, game: Game, seats: list[Player]) -> None:
    """The order of a pair's games is not published, so matches and trials have no numbers."""
    match = pair.matches.create(
        game=game,
        first=seats[0],
        second=seats[1],
        cells=record.cells,
        offer_count=len(record.offers),
        ending=record.ending,
        winner=record.winner,
        irregular=" ".join(record.irregular),
    )
    Move.objects.bulk_create(
        Move(match=match, number=number, cell=cell, seconds=seconds)
        for number, (cell, seconds) in enumerate(zip(record.cells, record.seconds, strict=True), 1)
    )
    for number, (seat, pieces, accepted) in enumerate(record.offers, 1):
        fate = DrawOffer.Fate.ACCEPTED if accepted else DrawOffer.Fate.DECLINED
        match.offers.create(
            number=number, seat=seat, fate=fate, pieces=pieces, pieces_when_offered=pieces
        )
    for player, seat, given in zip(seats, (1, 2), record.judgements, strict=True):
        trial = Trial.objects.create(
            participant=player.participant,
            block=pair.block,
            condition=pair.condition,
            game=game,
            rule_text=record.rule_text,
        )
        Seating.objects.create(trial=trial, match=match, seat=seat)
        if given:
            sliders = dict(given)
            sliders[f"p{3 - seat}_skill"] = sliders.pop("skill")
            Judgement.objects.create(trial=trial, **sliders)
