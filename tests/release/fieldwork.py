"""The studies that are frozen, and all that happened in them. It needs the code of the release."""

from decimal import Decimal
from itertools import count
from random import Random

from django.conf import settings
from django.contrib.auth.models import Group, User
from django.core.management import call_command
from django.test import Client
from django.utils import timezone
from experiments.play.predictions import queue_new_matches
from experiments.rating import presets as rating_presets
from experiments.recruiters import RECRUITERS, use_recruiter
from experiments.watch import presets as watch_presets
from knox.models import AuthToken
from modeling.jobs.worker import advance

from experiments.play import presets as play_presets
from firstplay.database import prepare_database
from games.models import Game
from modeling.fits import store_fit
from tests.release.using import amounts_due, finish_matches, whereabouts
from tests.support.clock import Clock
from tests.support.fieldwork import TEXT, finish_with_text, upload
from tests.support.games import EAGER
from tests.support.people import good_answer
from tests.support.players import Rival, begin, play, tick, wait

PASSWORD = "only-for-the-frozen-release"
GAMES = ("4x4, 3", "3x3, 3 L", "4x5, 3 HV", "infxinf, 3")
NO_WAITS = {
    "rating": {"think_seconds": 0, "create_seconds": 0},
    "play": {"read_seconds": 0, "review_seconds": 0, "offer_cooldown_seconds": 0},
    "watch": {"read_seconds": 0, "move_seconds": 0, "suggest_seconds": 0},
}


class Lab:
    def __init__(self):
        self.clock = Clock()
        timezone.now = self._ticking_now
        prepare_database()
        self.first = User.objects.create_user("first", password=PASSWORD, is_staff=True)
        self.first.groups.set(Group.objects.all())
        self.second = User.objects.create_user("second", password=PASSWORD, is_staff=True)
        self.second.groups.add(Group.objects.get(name="Researchers"))
        self.api_token = AuthToken.objects.create(self.first)[1]
        self.browser = Client()
        self.browser.force_login(self.first)
        self.people = {}
        self.numbers = count(1)
        self.rng = Random(0)

    def _ticking_now(self):
        self.clock.advance(0.003)
        return self.clock.now()

    def run_studies(self):
        prolific = self.rating_on_prolific()
        self.rating_on_sona(bars=prolific)
        self.rating_by_open_link()
        self.draft()
        live = self.play_on_prolific()
        self.watch_recorded_matches(source=live)
        self.watch_with_another_recruiter()
        against_model = self.play_against_the_model()
        self.stop_at_every_step(prolific, "think", "rate", "create", "rate_own")
        self.leave_matches_running(live, against_model)
        queue_new_matches()
        run_jobs()

    def describe(self):
        due = amounts_due()
        people = {
            label: {"study": person.study.slug, "token": person.api.split("/")[3]}
            | {"query": person.query, "sees": whereabouts(person)}
            for label, person in self.people.items()
        }
        return {
            "now": self.clock.now().isoformat(),
            "secret_key": settings.SECRET_KEY,
            "password": PASSWORD,
            "api_token": self.api_token,
            "link_of_the_erased": self.link_of_the_erased,
            "due": due,
            "people": people,
        }

    def create(self, presets, slug, preset="both", recruiter=None, **fields):
        common = {"slug": slug, "title": f"Étude {slug}", "owner": self.first, "seed": 1}
        common |= {"contact": "lab@example.org", "pool_size": 20}
        study = presets.create_study(preset, **common | NO_WAITS[slug.split("-")[0]] | fields)
        if recruiter:
            use_recruiter(study, RECRUITERS[recruiter])
        run_jobs()
        return study

    def create_rating(self, slug, *arguments, **fields):
        games = [Game.of(code) for code in GAMES]
        fields = {"games": games, "games_per_person": 2} | fields
        return self.create(rating_presets, slug, *arguments, **fields)

    def press(self, study, path, **form):
        """A button in admin, so that the history has it."""
        response = self.browser.post(f"/admin/studies/{study.slug}/{path}/", form)
        assert response.status_code == 302, response.text
        study.refresh_from_db()
        run_jobs()

    def visitor(self, study):
        number = next(self.numbers)
        person_id = f"abcdef{number:018}" if study.study_param else str(10_000 + number)
        names = (study.person_param, study.study_param, study.submission_param)
        ids = (person_id, f"{study.pk:024}", f"fedcba{number:018}")
        return Rival(study, **{name: given for name, given in zip(names, ids, strict=True) if name})

    def join(self, study, label):
        person = self.visitor(study).join()
        self.people[f"{study.slug}: {label}"] = person
        return person

    def finish_with_own_ratings(self, person):
        step = person.step
        while step:
            sliders = {
                slider["key"]: self.rng.randint(0, 100) for slider in step.get("sliders", ())
            }
            self.clock.advance(7)
            step = person.advance(step, **sliders)
        return person

    def stop_at_every_step(self, study, *names):
        for name in ("instructions", *names, "survey", "debrief"):
            person = self.join(study, f"at {name}").go_to(name)
            if name == "think":
                step = person.step
                size = {key: step["scratchpad"][key] for key in ("rows", "cols")}
                piece = {"step": step["number"], "key": "a", "action": "place", "colour": "blue"}
                sent = person.post("scratchpad/", {"events": [piece | size | {"cell": 1}]})
                assert sent.status_code == 200
        answer_wrongly(self.join(study, "in the quiz").go_to("quiz"))

    def add_test_participants(self, study):
        call_command("simulate_participants", study.slug, n=2)
        page = self.browser.get(f"/admin/studies/{study.slug}/")
        preview = Rival(study)
        preview.query = "?" + next(iter(page.context["previews"].values())).partition("?")[2]
        self.people[f"{study.slug}: preview"] = preview.join()

    def rating_on_prolific(self):
        study = self.create_rating("rating-prolific", "both", "prolific", reward=Decimal("4.50"))
        study.members.add(self.second)
        study.rule_texts.create(game=Game.of("4x4, 3"), text="Three in a row wins.")
        study.exits.filter(reason="completed").update(amount=Decimal("0.25"))
        study.exits.filter(reason="failed_quiz").update(amount=Decimal("0.40"))
        self.press(study, "open")
        self.add_test_participants(study)
        self.join(study, "dropped out").go_to("rate").submit()
        self.join(study, "left before the survey").go_to("survey")
        self.clock.advance(3600)

        raters = [self.finish_with_own_ratings(self.join(study, f"rater {n}")) for n in range(6)]
        finish_with_text(self.join(study, "typed odd text"))
        erased = self.visitor(study).join().finish()
        self.link_of_the_erased = erased.query
        self.join(study, "withdrew").go_to("rate").post("withdraw/")
        failing = self.join(study, "failed the quiz").go_to("quiz")
        while failing.step:
            answer_wrongly(failing)
        self.visitor(study).enter("decline")
        self.press(study, "pay/batches")
        self.press(study, "pay/batches/1/paid")
        self.erase(erased)

        self.press(study, "pay", participant=raters[0].row, amount="1.10", note=TEXT, key="a")
        erased_unpaid = self.visitor(study).join().finish()
        self.press(study, "pay/batches")
        self.erase(erased_unpaid)
        self.press(study, "pay", participant=raters[1].row, amount="0.30", note="Late", key="b")
        self.press(study, "exclusions", participant=raters[2].row, verdict="exclude", note="Bot")
        self.press(study, "exclusions", participant=raters[3].row, verdict="keep", note="Fine")

        rows = (
            f"{rater.row.identity.person_id},{30 + n},Côte d'Ivoire"
            for n, rater in enumerate(raters)
        )
        sheet = "\n".join(["Participant id,Age,Country", *rows, ""])
        preview = upload(self.browser, f"/admin/studies/{study.slug}/demographics/", sheet)
        self.press(study, "demographics", previewed=preview.context["sealed"], columns=["0", "1"])
        return study

    def erase(self, person):
        row = person.row
        self.press(person.study, "data/erase", who=row, confirmed=row.pk)
        row.refresh_from_db()
        assert row.erased_at

    def rating_on_sona(self, bars):
        study = self.create_rating("rating-sona", "fun", "sona", owner=self.second)
        study.members.add(self.first)
        study.bars.add(bars)
        credit = "https://example.sona-systems.com/webstudy_credit.aspx?survey_code={person}"
        study.exits.filter(reason="completed").update(return_url=credit)
        self.press(study, "open")
        self.finish_with_own_ratings(self.join(study, "completed"))
        self.join(study, "at rate").go_to("rate")
        barred = Rival(study, survey_code=bars.identities.exclude(person_id="").first().person_id)
        barred.enter("turned-away")
        self.press(study, "pause")

    def rating_by_open_link(self):
        study = self.create_rating("rating-open", "outcome", target=1, currency="EUR", reward=2)
        self.press(study, "open")
        self.finish_with_own_ratings(self.join(study, "completed"))
        self.join(study, "at think").go_to("think")
        self.visitor(study).enter("turned-away")
        self.press(study, "close")

    def draft(self):
        fit = store_fit(EAGER.fit, as_newest=True)
        self.create_rating("rating-draft", agent=str(fit), think_seconds=60, create_game=False)

    def pair(self, study, label):
        people = [self.join(study, f"{label} {side}").go_to("lobby") for side in "AB"]
        tick(*people)
        return people

    def play_on_prolific(self):
        sets = [["4x4, 3 (P1 2p)", "3x4, 3"]]
        study = self.create(play_presets, "play-prolific", "both", "prolific", sets=sets)
        self.press(study, "open")
        self.add_test_participants(study)
        wait(self.clock, 304, self.join(study, "had no partner").go_to("lobby"))
        for label in ("finished", "finished too"):
            finish_matches(self.clock, self.pair(study, label))

        people = self.pair(study, "drew and surrendered")
        match, first, second = begin(people)
        first.act("offer", match=match.pk, number=1)
        second.act("decline", match=match.pk, number=1)
        second.act("offer", match=match.pk, number=2)
        first.act("accept", match=match.pk, number=2)
        for person in people:
            person.go_to("read")
        match, first, second = begin(people)
        first.act("surrender", match=match.pk)
        finish_matches(self.clock, people)
        self.press(study, "pay/batches")
        self.press(study, "pay/batches/1/paid")

        match, first, second = begin(self.pair(study, "one went away"))
        play(match, [first, second], [0])
        wait(self.clock, 100, second)
        second.finish()

        match, first, second = begin(self.pair(study, "stopped"))
        self.press(study, f"pairs/{match.pair_id}/stop")
        first.finish()  # the second has yet to read of it
        self.press(study, "pay/batches")

        match, first, second = begin(self.pair(study, "one withdrew"))
        first.post("withdraw/")
        second.go_to("survey")
        return study

    def play_against_the_model(self):
        fields = {"sets": [["4x4, 3"]], "opponents": "model", "currency": "GBP"}
        study = self.create(play_presets, "play-connect", "fun", "connect", **fields)
        study.exits.filter(reason="completed").update(code="CONNECT1")
        self.press(study, "open")
        finish_matches(self.clock, [self.join(study, "completed")])
        return study

    def leave_matches_running(self, study, against_model):
        """Last of all, since their clocks run in seconds."""
        alone = self.join(against_model, "in mid-match").go_to("lobby")
        while alone.step["name"] == "lobby":
            wait(self.clock, 4, alone)
        alone.go_to("play")
        match, *playing = begin(self.pair(study, "in mid-match"))
        play(match, playing, [0, 1, 2])
        playing[0].act("offer", match=match.pk, number=1)
        match, *reviewing = begin(self.pair(study, "after a match"))
        reviewing[0].act("surrender", match=match.pk)
        reviewing[1].go_to("rate")
        reading = self.pair(study, "just paired")
        reading[0].submit()
        waiting = self.join(study, "in the lobby").go_to("lobby")
        tick(alone, waiting, *playing, *reviewing, *reading)

    def watch_recorded_matches(self, source):
        fields = {"sets": [["3x4, 3"]], "source": source, "matches_per_game": 1, "sample_seed": 1}
        study = self.create(watch_presets, "watch-open", "fun", **fields)
        self.press(study, "open")
        self.finish_with_own_ratings(self.join(study, "completed"))

    def watch_with_another_recruiter(self):
        fields = {"sets": [["4x4, 4"]], "matches_per_game": 2, "sample_seed": 1, "reward": 3}
        study = self.create(watch_presets, "watch-other", person_param="worker", **fields)
        back = "https://panel.example.org/done?worker={person}&code={code}"
        study.exits.filter(reason="completed").update(code="PANEL1", return_url=back, amount=1)
        self.press(study, "open")
        self.add_test_participants(study)
        finish_with_text(self.join(study, "typed odd text"))
        excluded = self.finish_with_own_ratings(self.join(study, "excluded"))
        self.finish_with_own_ratings(self.join(study, "completed"))
        self.press(study, "exclusions", participant=excluded.row, verdict="exclude", note="Away")
        self.stop_at_every_step(study, "read", "suggest", "rate")


def answer_wrongly(person):
    step = person.step
    key = str(step["items"][0]["key"])
    right = {str(name): value for name, value in good_answer(step).items()}
    answer = right | {key: 1 if right[key] > 1 else 2}
    assert person.post(f"steps/{step['number']}/", {"answer": answer}).status_code == 200


def run_jobs():
    while advance():
        pass
