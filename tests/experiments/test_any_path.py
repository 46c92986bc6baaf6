"""People and a researcher do things at random. Everybody is then paid as promised, once."""

import re
from collections import Counter, defaultdict
from decimal import Decimal
from random import Random

import pytest
from django.db.models import Q
from django.utils import timezone

from experiments.models import Heartbeat
from experiments.participation import uptime
from experiments.recruiting import ledger, payments
from experiments.recruiting.erasure import erase
from experiments.tasks.play import opponent, presence
from experiments.tasks.play.models import Match, Pair, Player
from experiments.tasks.play.pairs import stop_pair
from experiments.tasks.play.sweep import sweep
from tests.support.designs import playing, questionnaire, quiz, rating
from tests.support.fieldwork import ids, on_prolific
from tests.support.people import good_answer
from tests.support.players import Rival

WIN_BONUS = 50
RAISED = ["completed", "withdrew", "failed_quiz", "inactive", "no_partner", "partner_left"]


def cents(text):
    return round(Decimal(text) * 100)


def times_left_by_a_partner(row):
    return row.passages.filter(cut_short="partner_left").count()


class Run:
    """What was paid is tallied from the lists' text, and what was earned from what happened."""

    def __init__(self, study, clock, rng, haste):
        self.haste = haste  # how much likelier people are to go on, which a long study needs
        self.study, self.clock, self.rng = study, clock, rng
        self.digest = Rival(study, **ids(0)).greeting()["digest"]
        self.people = {}  # by primary key
        self.present = []
        self.adjusted, self.paid = Counter(), Counter()
        self.erased = set()
        self.times_left = {}  # of the erased, whose passages are gone
        self.happened = set()
        self.rated = defaultdict(Counter)  # by token and block

    def act(self):
        weights = {self.go_on: 50 * self.haste}
        weights |= {self.pass_a_moment: 12, self.arrive: 8, self.pass_minutes: 2}
        rare = [self.close_tab, self.withdraw, self.come_back, self.end_a_pair, self.go_down]
        rare += [self.raise_an_exit, self.adjust, self.void_a_mistake, self.pay, self.erase]
        weights |= dict.fromkeys(rare, 1.5)
        action = self.rng.choices(list(weights), list(weights.values()))[0]
        action() if self.present else self.arrive()

    # Participants

    def arrive(self):
        number = len(self.people)
        odd = {"PROLIFIC_PID": f"test{number}"} if number % 5 == 3 else {}
        person = Rival(self.study, **ids(number) | {"STUDY_ID": f"s{number % 2}"} | odd)
        person.join(self.digest)
        self.people[person.row.pk] = person
        self.present.append(person)

    def go_on(self):
        person = self.rng.choice(self.present)
        step = person.step
        for _ in range(self.rng.randint(1, 4)):
            if not step:
                return self.present.remove(person)
            if step["name"] == "lobby":
                return self.pass_a_moment()
            if step["name"] == "play" and not step["match"]["result"]:
                return self.play(person, step)
            wrong = {}
            if step["name"] == "quiz" and self.rng.random() < 0.1:
                key = step["items"][0]["key"]
                wrong = {key: 1 if good_answer(step)[key] > 1 else 2}
            answered = step
            step = person.advance(step, **wrong)
            if answered["name"] == "rate":
                self.rated[person.token][answered["block"]] += 1

    def play(self, person, step):
        match = step["match"]
        if self.rng.random() < 0.4:
            person.send("surrender", match=match["id"])
        elif Pair.objects.filter(matches=match["id"]).exclude(model_agent="").exists():
            opponent.take_turn(match["id"])
        cell = min({*range(9)} - {*match["cells"]})
        person.send("move", match=match["id"], number=len(match["cells"]) + 1, cell=cell)

    def close_tab(self):
        self.present.remove(self.rng.choice(self.present))

    def come_back(self):
        pk, person = self.rng.choice(list(self.people.items()))
        if person not in self.present and pk not in self.erased:
            self.present.append(person)

    def withdraw(self):
        self.rng.choice(self.present).post("withdraw/")

    # The server

    def pass_a_moment(self):
        self.pass_time(self.rng.choice([1, 5, 21]))

    def pass_minutes(self):
        self.pass_time(self.rng.choice([125, 310]))

    def pass_time(self, seconds):
        self.clock.advance(seconds)
        Heartbeat.objects.update(beat_at=timezone.now())
        uptime.beat()
        here = Player.objects.filter(participant__token__in=[p.token for p in self.present])
        presence.mark_seen(list(here.values_list("pk", flat=True)))
        presence.notice_the_silent()
        sweep()

    def go_down(self):
        self.clock.advance(400)
        uptime.beat()

    # The researcher

    def end_a_pair(self):
        if pair := Pair.objects.filter(study=self.study, ending="", matches__ending="").first():
            stop_pair(pair.pk)

    def raise_an_exit(self):
        for way_out in self.study.exits.filter(reason=self.rng.choice(RAISED)):
            way_out.amount += Decimal("0.10")
            way_out.save()
        if self.rng.random() < 0.5:
            self.make_up_shortfalls()

    def make_up_shortfalls(self):
        for shortfall in ledger.shortfalls(self.study):
            ledger.make_up_shortfall(shortfall.way_out, shown=shortfall.total)
            self.happened.add("late amount")

    def adjust(self, person=None, amount=30):
        person = person or self.rng.choice(self.present).row
        assert ledger.owe(person, f"adjustment:{self.rng.random()}", Decimal(amount) / 100)
        self.adjusted[person.pk] += amount

    def void_a_mistake(self):
        person = self.rng.choice(self.present).row
        self.adjust(person, 700)
        for batch in self.new_batches():
            payments.void_batch(batch)
            self.happened.add("void")
        self.adjust(person, -700)

    def new_batches(self):
        due = any(balance.due for balance in payments.balances_of(self.study))
        return payments.make_batches(self.study) if due else []

    def pay(self):
        owners = dict(self.study.identities.values_list("person_id", "participant"))
        for batch in self.new_batches():
            lines = [line.split(",") for line in payments.bonus_list(batch).splitlines()]
            assert len({person_id for person_id, _ in lines}) == len(lines)
            assert len({int(person_id[6:]) % 2 for person_id, _ in lines}) == 1, "One STUDY_ID"
            for person_id, amount in lines:
                self.paid[owners[person_id]] += cents(amount)
            payments.mark_paid(batch)
        for balance in payments.balances_of(self.study):
            if balance.unsettled:
                person = self.study.participants.get(pk=balance.participant_id)
                payments.record_paid_by_hand(person, shown=balance.unsettled)
                self.paid[person.pk] += balance.unsettled
                self.happened.add("by hand")

    def erase(self):
        person = self.rng.choice(self.present)
        row = person.row
        self.make_up_shortfalls()
        # Erasure ends the study with no amount for that, and no later raise reaches them.
        self.adjusted[row.pk] += self.amount_of(row.paid_as)
        self.times_left[row.pk] = times_left_by_a_partner(row)
        erase(row)
        self.erased.add(row.pk)
        self.present.remove(person)
        self.happened.add("erasure")

    # The reckoning

    def amount_of(self, reason):
        return sum(cents(way_out.amount) for way_out in self.study.exits.filter(reason=reason))

    def earned_by(self, row):
        won = Q(first__participant=row, winner=1) | Q(second__participant=row, winner=2)
        bonuses = Match.objects.filter(won).count()
        bonuses += self.times_left.get(row.pk, times_left_by_a_partner(row))
        for_the_exit = 0 if row.erased_at else self.amount_of(row.paid_as)
        return WIN_BONUS * bonuses + for_the_exit + self.adjusted[row.pk]

    def check(self):
        self.present.clear()
        for seconds in (30, 310, 310, 2 * 24 * 3600):
            self.pass_time(seconds)
        self.make_up_shortfalls()
        self.pay()
        for row in self.study.participants.with_status():
            self.happened.add(row.status)
            assert row.status != "in_progress"
            for reason in row.passages.exclude(cut_short="").values_list("cut_short", flat=True):
                self.happened.add(f"{row.status} after {reason}")
            if not row.erased_at:
                self.check_the_answers(row)
            assert self.paid[row.pk] == self.earned_by(row), (row.status, list(row.ledger.values()))
            assert row.ledger.filter(reason="reward").exists() == (row.status == "completed")
            if row.paid_as and not row.erased_at:
                self.check_the_last_page(self.people[row.pk], row)
        assert not any(balance.unsettled for balance in payments.balances_of(self.study))

    def check_the_answers(self, row):
        """Whatever happened later, each rating that was taken is stored, in its own block."""
        judged = row.trials.filter(judgement__isnull=False).values_list("block", flat=True)
        assert Counter(judged) == self.rated[row.token]
        block_order = row.steps.exclude(block=None).exclude(name="instructions")
        orders = list(block_order.values_list("block__order", flat=True))
        assert orders == sorted(orders)

    def check_the_last_page(self, person, row):
        way_out = person.finish().state["exit"]
        promised = re.findall(r"a bonus of ([\d.]+) USD", way_out["html"])
        assert sum(map(cents, promised)) == self.paid[row.pk]
        approved = way_out["code"] == self.study.exits.get(reason="completed").code
        assert ("the reward of 5.00 USD" in way_out["html"]) == approved
        assert ("return your submission" in way_out["html"]) != approved


def run(study, clock, seed, actions, haste=1):
    walk = Run(on_prolific(study), clock, Random(seed), haste)
    for _ in range(actions):
        walk.act()
    walk.check()
    return walk.happened


COMMON = {"reward": 5, "quiz_attempts": 1, "idle_minutes": 5, "target": 1000, "bonus_cap": 6}


@pytest.mark.slow
@pytest.mark.once
def test_in_live_play(transactional_db, make_play, clock):
    happened = set()
    for seed, opponents in enumerate(["people", "fallback", "people", "both"]):
        study = make_play(
            slug=f"s{seed}", sets=[["3x3, 2"]], opponents=opponents, lobby_seconds=60, **COMMON
        )
        happened |= run(study, clock, seed, 250)
    exits = {"completed", "withdrew", "failed_quiz", "inactive", "dropped_out", "no_partner"}
    assert happened >= exits | {"partner_left", "technical_fault"}
    assert happened >= {"late amount", "void", "by hand", "erasure"}


@pytest.mark.slow
def test_in_a_study_of_several_blocks(transactional_db, make_blocks, clock):
    brief = {"instructions": False, "target": 1000}
    study = make_blocks(
        rating(games=["3x3, 2"], **brief),
        playing("first", games_from="rating", ask="nothing", lobby_seconds=60, **brief),
        quiz(quiz_attempts=1),
        playing("second", if_cut_short="exit", opponents="fallback", lobby_seconds=60, **brief),
        rating("again", games_from="first", **brief),
        questionnaire(after_early_end=True),
        reward=5,
        idle_minutes=5,
    )
    happened = run(study, clock, 1, 400, haste=3)
    assert happened >= {"completed after no_partner", "completed after partner_left"}
    assert happened >= {"technical_fault after no_partner", "withdrew", "inactive", "erasure"}


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["study", "watch"])
@pytest.mark.once
def test_in_rating_and_watching(request, clock, kind):
    study = request.getfixturevalue(f"make_{kind}")(**COMMON)
    assert run(study, clock, 1, 100) >= {"completed", "dropped_out", "withdrew"}
