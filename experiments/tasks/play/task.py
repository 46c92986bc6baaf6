from collections.abc import Sequence
from decimal import Decimal
from random import Random
from typing import Any

from django.urls import reverse

from experiments.blocks.games import games_each, inherited_games, set_problems
from experiments.blocks.registry import comes_first
from experiments.blocks.tables import Row
from experiments.blocks.task import Games, Json, Tab
from experiments.blocks.texts import instructions_page, page_html, texts_of
from experiments.judging.task import JudgingTask
from experiments.models import ExitReason, Participant, Step, Study
from experiments.models.choices import CUT_SHORT
from experiments.participation.places import fills_by_arm
from experiments.recruiting.recruiters import PROLIFIC, recruiter_of, unfair_exits
from experiments.tasks.play import (
    assignment,
    capacity,
    checks,
    erasure,
    following,
    predictions,
    simulated,
    tables,
    wording,
)
from experiments.tasks.play.disclosure import notice_html
from experiments.tasks.play.screens import SCREENS
from experiments.tasks.play.settings import TO_THE_EXIT, Opponents, PlaySettings
from experiments.tasks.play.tables import PERSON_COLUMNS
from groundwork.jobs.models import Job
from groundwork.languages.formats import format_money

_MINUTES_FOR_INSTRUCTIONS_AND_LOBBY = 2
_SECONDS_FOR_A_MATCH = 150
_SECONDS_FOR_SLIDERS = 30
_SETTINGS_OF_THE_LOBBY = (
    "opponents",
    "disclose_opponent",
    "lobby_seconds",
    "lobby_pay",
    "grace_seconds",
    "if_cut_short",
)


def _live_page(study: Study) -> str:
    return reverse("play:live", args=[study.slug])


def _list_of_matches(study: Study) -> str:
    return f"{reverse('admin:play_match_changelist')}?study={study.slug}"


class Play(JudgingTask):
    title = "Play live"
    about = "People meet in a lobby, play each game once or more, and judge it afterwards."
    settings_class = PlaySettings
    settings: PlaySettings
    games = Games.SETS
    pages = wording.PAGES
    labels = wording.LABELS
    screens = SCREENS
    tables = [tables.JUDGEMENTS, tables.MATCHES, tables.MOVES, tables.DRAW_OFFERS]
    exits = wording.EXIT_MESSAGES
    jobs = {predictions.JOB_KIND: predictions.predict_match}
    tabs = [
        Tab("Live", "run", _live_page),
        Tab("Matches", "analyse", _list_of_matches, "play.view_match"),
    ]
    party_size = 2
    person_columns = PERSON_COLUMNS
    draws_condition_late = True

    def assign(self, participant: Participant, rng: Random) -> None:
        assignment.assign(self, participant, rng)

    def steps(self, participant: Participant) -> list[Step]:
        """The matches' steps come with the partner."""
        if self.block.games_from_id and not inherited_games(self.block, participant):
            return []
        return [*self.instruction_steps(participant), Step(name="lobby")]

    def instructions_html(self, participant: Participant) -> str:
        """They are the same in both conditions, because the condition comes with the partner."""
        if not self.settings.instructions:
            return ""
        key = "instructions" if self.conditions else "instructions.nothing"
        return instructions_page(self.block, key) + notice_html(self.block, participant)

    def follow(self, participant: Participant) -> None:
        following.follow(self.block, participant)

    def has_to_follow(self, participant: Participant) -> bool:
        return following.has_to_follow(self.block, participant)

    def simulate(self, step: Step, rng: Random) -> Json | None:
        return simulated.answer(step, rng)

    def gather(self, party: Sequence[Participant]) -> None:
        simulated.pair_up(self.block, party)

    def minutes(self) -> float:
        seconds = self.settings.read_seconds + self.settings.matches_a_game * _SECONDS_FOR_A_MATCH
        if self.conditions:
            seconds += self.settings.rounds * (self.settings.review_seconds + _SECONDS_FOR_SLIDERS)
        return _MINUTES_FOR_INSTRUCTIONS_AND_LOBBY + games_each(self.block) * seconds / 60

    def placeholders(self) -> dict[str, object]:
        return super().placeholders() | {
            "bonus": format_money(
                self.settings.win_bonus, self.study.currency, self.study.language
            ),
            "review_seconds": self.settings.review_seconds,
            "rounds": self.settings.rounds,
            "move_limit_seconds": self.settings.move_limit_seconds,
        }

    def problems(self) -> list[str]:
        found = set_problems(self.block)
        found += checks.round_problems(self.block) + checks.clock_problems(self.block)
        if self.settings.lobby_seconds > 60 * self.study.idle_minutes:
            found.append("The time in the lobby must not be longer than the idle minutes.")
        return found + checks.pairing_problems(self.block) + checks.opponent_problems(self.block)

    def warnings(self) -> list[str]:
        found = self._unfair_exits() if self.settings.if_cut_short == TO_THE_EXIT else []
        found += checks.text_warnings(self.block) + capacity.warnings(self.block)
        opponents = self.settings.opponents
        conceals_a_model = opponents != Opponents.PEOPLE and not self.settings.disclose_opponent
        if recruiter_of(self.study) == PROLIFIC and conceals_a_model:
            found.append(
                "A concealed model opponent is deception. Prolific allows that only with its "
                "prescreener for people who agree to it."
            )
        goes_on = self.settings.if_cut_short != TO_THE_EXIT
        if (
            goes_on
            and self.target()
            and not fills_by_arm(self.study)
            and opponents != Opponents.MODEL
        ):
            found.append(
                "Whoever loses their partner or finds none still completes, and their place is "
                "given out again. To limit how many are paid, enter a number of people under "
                "Settings."
            )
        games_differ = games_each(self.block) < len(self.block.all_games)
        if self.block.games_from and games_differ and opponents != Opponents.MODEL:
            found.append(
                f"People get different games in “{self.block.games_from}”, and only those who "
                "had the same games are paired. Many may find no partner."
            )
        return found

    def notes(self) -> list[str]:
        return capacity.notes(self.block)

    def _unfair_exits(self) -> list[str]:
        reasons = list(CUT_SHORT)
        if not comes_first(self):  # whoever finds no partner has already done a task
            reasons.append(ExitReason.NO_PARTNER)
        return unfair_exits(self.study, reasons)

    def unused_settings(self) -> list[str]:
        unused = super().unused_settings()
        if self.settings.opponents == Opponents.PEOPLE:
            unused += ["opponent_agent", "disclose_opponent"]
        if not self.settings.move_limit_seconds:
            unused += ["move_limit_seconds", "if_out_of_time"]
        if not self.settings.practice_rounds:
            unused.append("practice_rounds")
        return unused

    def most_earned(self) -> Decimal:
        for_waiting = self.settings.lobby_pay * self.settings.lobby_seconds / 3600
        wins = self.settings.rounds * checks.most_games(self.block)
        return for_waiting + self.settings.win_bonus * wins

    def places(self) -> int:
        return assignment.places(self)

    def has_room(self) -> bool:
        return assignment.has_room(self)

    def group_size(self) -> int:
        return 1 if self.settings.opponents == Opponents.MODEL else 2

    @property
    def trial_name(self) -> str:
        return "match" if self.settings.matches_a_game > 1 else super().trial_name

    @property
    def own_factors(self) -> dict[str, list[str]]:
        if self.settings.opponents != Opponents.BOTH:
            return super().own_factors
        return super().own_factors | {assignment.OPPONENTS: assignment.OPPONENT_LEVELS}

    def unpaired(self, people: Any) -> Any:
        return assignment.unpaired(self.block, people)

    def is_paired(self, participant: Participant) -> bool:
        return self.block.players.filter(participant=participant, pair__ending="").exists()

    def before_pairing(self, participant: Participant) -> object:
        of_the_lobby = [getattr(self.settings, name) for name in _SETTINGS_OF_THE_LOBBY]
        lobby_texts = texts_of(self.block, [key for key in self.block.texts if "lobby" in key])
        return of_the_lobby, lobby_texts, self.instructions_html(participant)

    def lacks_a_partner(self) -> bool:
        return assignment.lacks_a_partner(self, Participant.Kind.HUMAN)

    def disclosure(self, participant: Participant) -> str:
        met_model = self.block.pairs.filter(players__participant=participant).exclude(
            model_agent=""
        )
        return page_html(self.block, "model_disclosure") if met_model.exists() else ""

    def forget_times(self, participant: Participant) -> None:
        erasure.forget_times(self.block, participant)

    def person_rows(self) -> dict[str, Row]:
        return tables.person_rows(self.block)

    def queue_predictions(self) -> list[Job]:
        return predictions.queue_matches(self.study)
