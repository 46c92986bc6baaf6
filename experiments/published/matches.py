from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import groupby

from django.db.models import Model

from experiments.design.presets import play_study
from experiments.models import Block, Judgement, Participant, Study, Trial
from experiments.outside.studies import add_people
from experiments.published.match_file import RecordedMatch
from experiments.published.studies import import_once
from experiments.tasks.play.models import DrawOffer, Match, Move, Pair, Player, Seating

SLUG = "collins2026-play"


def store_matches(recorded: list[RecordedMatch]) -> tuple[Study, bool]:
    """Return the study, and whether it is new."""
    return import_once(SLUG, "live play", play_study, partial(_store, recorded=recorded))


def count_irregular(study: Study) -> Counter[str]:
    flags = Match.objects.filter(pair__study=study).values_list("irregular", flat=True)
    return Counter(" ".join(flags).split())


def _store(study: Study, recorded: list[RecordedMatch]) -> None:
    """The order of a pair's games is not published, so matches and trials have no numbers."""
    games = {game.code: game for game in study.all_games}
    block = study.blocks.get(key="play")
    recorded = sorted(recorded, key=lambda record: (record.pair, games[record.game].pk))
    players = _store_players(block, recorded)
    matches = Match.objects.bulk_create(
        Match(
            pair=players[record.people[0]].pair,
            game=games[record.game],
            first=players[record.people[0]],
            second=players[record.people[1]],
            cells=record.cells,
            offer_count=len(record.offers),
            ending=record.ending,
            winner=record.winner,
            irregular=" ".join(record.irregular),
        )
        for record in recorded
    )
    rows = defaultdict(list)  # by model; a trial comes before the rows that refer to it
    for match, record in zip(matches, recorded, strict=True):
        for row in (*_moves_and_offers(match, record), *_trials(match, record, players)):
            rows[type(row)].append(row)
    for model, new in rows.items():
        model._default_manager.bulk_create(new)


def _store_players(block: Block, recorded: list[RecordedMatch]) -> dict[str, Player]:
    """With their pairs, and by pseudonym. The matches are in the order of their pairs."""
    codes_by_set = {
        game_set: {game.code for game in game_set.games.all()} for game_set in block.sets.all()
    }
    members = []
    for name, of_pair in groupby(recorded, key=lambda record: record.pair):
        matches = list(of_pair)
        played = {match.game for match in matches}
        played_sets = [game_set for game_set, codes in codes_by_set.items() if codes <= played]
        pair = block.study.pairs.create(
            block=block,
            name=name,
            kind=Participant.Kind.HUMAN,
            condition=matches[0].condition,
            game_set=played_sets[0],
            ending=Pair.Ending.COMPLETED,
        )
        for side, person in enumerate(sorted(matches[0].people), 1):
            members.append((person, pair, side))
    people = add_people(block, {name: pair.condition for name, pair, _ in members})
    players = Player.objects.bulk_create(
        Player(pair=pair, block=block, participant=people[name], side=side)
        for name, pair, side in members
    )
    return {player.participant.pseudonym: player for player in players}


def _moves_and_offers(match: Match, record: RecordedMatch) -> Iterator[Model]:
    for number, (cell, seconds) in enumerate(zip(record.cells, record.seconds, strict=True), 1):
        yield Move(match_id=match.pk, number=number, cell=cell, seconds=seconds)
    for number, (seat, pieces, accepted) in enumerate(record.offers, 1):
        yield DrawOffer(
            match=match,
            number=number,
            seat=seat,
            fate=DrawOffer.Fate.ACCEPTED if accepted else DrawOffer.Fate.DECLINED,
            pieces=pieces,
            pieces_when_offered=pieces,
        )


def _trials(match: Match, record: RecordedMatch, players: dict[str, Player]) -> Iterator[Model]:
    """Each with its seating and its judgement."""
    for seat, name, given in zip((1, 2), record.people, record.judgements, strict=True):
        trial = Trial(
            participant=players[name].participant,
            block_id=match.pair.block_id,
            condition=match.pair.condition,
            game=match.game,
            rule_text=record.rule_text,
        )
        yield trial
        yield Seating(trial=trial, match=match, seat=seat)
        if given:
            sliders = dict(given)
            sliders[f"p{3 - seat}_skill"] = sliders.pop("skill")
            yield Judgement(trial=trial, **sliders)
