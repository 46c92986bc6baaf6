"""Positions from a study's recorded matches, in an order that a seed fixes."""

from dataclasses import dataclass
from random import Random
from typing import Any

from django import forms
from django.db.models import QuerySet

from analysis.explorer.picking import BlockField, Row
from experiments.models import Participant, Study
from experiments.researchers.access import readable_studies
from experiments.tasks.play.models import Match
from experiments.tasks.positions.listed import MAX_POSITIONS
from experiments.tasks.positions.task import Positions
from games.rules import MAX_SIDE
from groundwork.errors import Refused
from groundwork.numbers import WholeNumberField


class SampleForm(forms.Form):
    count = WholeNumberField(label="Positions", initial=10, min_value=1, max_value=MAX_POSITIONS)
    fewest_pieces = WholeNumberField(
        label="Fewest pieces on the board", initial=2, min_value=0, max_value=MAX_SIDE**2
    )
    most_pieces = WholeNumberField(
        label="Most pieces on the board", initial=30, min_value=0, max_value=MAX_SIDE**2
    )
    seed = WholeNumberField(
        initial=0,
        min_value=0,
        max_value=2**31 - 1,
        help_text="The same seed gives the same positions from the same matches.",
    )
    people_only = forms.BooleanField(
        label="Only matches between people",
        initial=True,
        required=False,
        help_text="Without this, matches of a model and of simulated participants count too.",
    )

    def __init__(self, data: Any, user: Any) -> None:
        super().__init__(data, label_suffix="")
        sources = readable_studies(user).filter(blocks__task="play").distinct().order_by("slug")
        self.fields["source"] = forms.ModelChoiceField(
            sources, label="Matches from", empty_label=None
        )
        self.fields["block"] = BlockField(user)
        self.order_fields(["source", "block"])


@dataclass(frozen=True)
class Sample:
    source: Study
    count: int
    fewest_pieces: int
    most_pieces: int
    seed: int
    people_only: bool

    def rows_for(self, task: Positions) -> list[Row]:
        """At most one a match, and none whose board the block has already."""
        boards = {(position.rules, position.board) for position in task.positions()}
        rows = []
        for match, rng in self._shuffled_matches():
            # The last move has no position after it in which somebody moved.
            numbers = range(self.fewest_pieces, min(self.most_pieces + 1, len(match.cells)))
            if not numbers or match.game.rules.infinite:
                continue
            pieces = rng.choice(numbers)
            position = match.position_after(pieces)
            played = match.cells[pieces]
            others = [cell for cell in position.legal_moves if cell != played]
            if not others or (position.rules, position.board) in boards:
                continue
            boards.add((position.rules, position.board))
            choices = f"{played} {rng.choice(others)}" if task.settings.response == "choice" else ""
            moves = " ".join(map(str, position.moves))
            rows.append({"game": match.game.code, "moves": moves, "choices": choices})
            if len(rows) == self.count:
                return rows
        raise Refused(
            f"Nothing was added: with these settings, {self.source} gives {len(rows)} of the "
            f"{self.count} new positions. A match gives at most one."
        )

    def _shuffled_matches(self) -> list[tuple[Match, Random]]:
        """By the pair's name, so that every installation samples the published data alike."""
        ranked = []
        for match in self._matches().select_related("pair", "game"):
            rng = Random(f"{self.seed}|{match.pair.name}|{match.game}|{match.round}")
            ranked.append((rng.random(), match, rng))
        ranked.sort(key=lambda entry: entry[0])
        return [(match, rng) for _, match, rng in ranked]

    def _matches(self) -> QuerySet[Match]:
        """Those that have ended, of pairs in which nobody has withdrawn or been excluded."""
        spoilt = Match.objects.spoilt_in(self.source.pk)
        matches = Match.objects.played_in_earnest().filter(pair__study=self.source)
        matches = matches.exclude(ending="").exclude(pk__in=spoilt)
        if self.people_only:
            matches = matches.filter(pair__kind=Participant.Kind.HUMAN, pair__model_agent="")
        return matches
