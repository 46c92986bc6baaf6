"""Something on every researcher's page, with typed text wherever it can be."""

from datetime import timedelta
from decimal import Decimal

from django.contrib.auth.models import Group, User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import override_settings
from django.utils import timezone
from knox.models import AuthToken

from analysis.export.archives import queue_export
from analysis.models import Reply, Search, StoredRater
from analysis.power.jobs import queue_forecast
from analysis.power.request import FEWEST_RUNS, Request
from analysis.raters.asking import Asking, queue_asking
from analysis.report.jobs import queue_report
from analysis.report.making import Options
from analysis.search.running import queue_search
from experiments.blocks.texts import all_texts
from experiments.design.lifecycle import clone_study, open_study
from experiments.models import Decision, Study, Upload
from experiments.outside.prompts import prompts_of
from experiments.prolific.tokens import keep_token
from experiments.recruiting.ledger import owe
from experiments.recruiting.payments import make_batches
from experiments.tasks.play.predictions import queue_new_matches
from games.models import Game
from groundwork.jobs.models import Chunk, Job
from groundwork.jobs.queue import queue_job
from modeling.models import Run
from modeling.runs import queue_run
from tests.support import designs
from tests.support.chat import ChatServer, says
from tests.support.crawler import LINES
from tests.support.fieldwork import TEXT, ids, on_prolific
from tests.support.lab import Lab
from tests.support.people import good_answer
from tests.support.players import Rival, begin, play, tick
from tests.support.positions import BLUE_WINS, positions
from tests.support.prolific import TOKEN
from tests.support.uploads import SAMPLES

TITLE = f"Secret {TEXT}"
_ID = '=HYPERLINK("x")+1'  # a link whose ids hold markup is refused
_JUDGEMENTS = "/admin/import-judgements/"
_PREDICTIONS = "/admin/analysis/storedrater/add/"
_QUESTIONS = [
    {"key": "-note", "kind": "text", "prompt": TEXT, "answer": TEXT},
    {"key": "effort", "prompt": TEXT, "low": TEXT, "middle": TEXT, "high": TEXT},
    {"key": "-hand", "kind": "choice", "prompt": TEXT, "options": [TEXT, "-1"]},
    {"key": "mood", "kind": "likert", "prompt": TEXT, "statements": [TEXT, "@calm"]},
]
_QUIZ = {"prompt": TEXT, "options": [TEXT, "+1"], "answer": 1, "explanation": TEXT}
# A key cannot hold markup, but it can start as a formula does.
_BLOCKS = [
    designs.page(title=TEXT, text=LINES),
    designs.quiz(items=[_QUIZ]),
    designs.rating("-before", games=[designs.GAME, designs.OTHER_GAME, "3x3, 2"]),
    designs.playing(),
    designs.watching(),
    positions(BLUE_WINS, scratchpad=True),
    designs.invent(),
    designs.questionnaire(items=_QUESTIONS),
]
_STUDY = {
    "slug": "every",
    "title": TITLE,
    "contact": TEXT,
    "people": 8,
    "link_params": ["-source"],
    "factors": {"pace": {"-5": {}, "fast": {"-before": {"scratchpad": False}}}},
    "plan": {"exclude": ["missed_checks"], "missed_checks_allowed": 1, "raters": ["talker"]},
    "rule_texts": {designs.GAME: TEXT},
}


class Site:
    """The study `every` has a block of each task, and runs on the stand-in for Prolific.

    `draft` is a clone that can still be edited, and `listed` is one with a draft on Prolific.
    """

    def __init__(self, make_blocks, prolific, client, run_jobs):
        self.study = on_prolific(make_blocks(*_BLOCKS, opened=False, **_STUDY))
        self.owner = self.study.owner
        self._type_everywhere(prolific)
        lab = Lab(self.study, prolific, client, run_jobs)
        for slug in ("draft", "listed"):
            clone = clone_study(self.study, owner=self.owner)
            Study.objects.filter(pk=clone.pk).update(slug=slug)
        run_jobs()
        listed = Study.objects.get(slug="listed")
        open_study(listed)
        open_study(self.study)
        lab.make_draft(description=LINES, places=8)
        lab.publish()
        self.people = self._run(lab)
        self._pay(lab)
        Lab(listed, prolific, client, run_jobs).make_draft(description=LINES, places=8)
        self._import(client)
        self._analyse(run_jobs)
        self.account = prolific.copy_of_state()

    def _type_everywhere(self, prolific):
        User.objects.filter(pk=self.owner.pk).update(first_name=TEXT, last_name=TEXT)
        Group.objects.create(name=TEXT)
        prolific.name = TITLE
        keep_token(self.owner, TOKEN)
        for owner in (self.study, *self.study.blocks.all()):
            owner.texts = {key: f"{TEXT} {text}" for key, text in all_texts(owner).items()}
            owner.save(update_fields=["texts"])
        self.study.exits.update(message=LINES)
        address = f"https://example.org/{TEXT.replace(' ', '/')}"
        self.study.exits.filter(reason="full").update(code=TEXT, return_url=address)

    def _run(self, lab):
        people = []
        for _ in range(4):
            link = lab.prolific.accept() | {"-source": TEXT}
            people.append(Rival(self.study, **link).join())
            people[-1].ids = link
        for number, person in enumerate(people):
            _answer_up_to("lobby", person, win=20 * number)
        tick(*people)
        for pair in (people[:2], people[2:]):
            match, *players = begin(pair)
            players[0].act("offer", match=match.pk, number=1)
            play(match, players, [0, 3, 1, 4, 2])
        for person in people:
            _answer_up_to(None, person, win=50)
            lab.prolific.submit(person.ids, TEXT)
            person.row.demographics.create(name=TEXT, value=LINES)
        stranger = lab.prolific.accept(person=TEXT)
        lab.prolific.submit(stranger, TEXT)
        lab.prolific.set_status(stranger, TEXT)
        odd = Rival(self.study, **dict.fromkeys(ids(0), _ID)).join()
        Decision.objects.create(participant=people[0].row, verdict="keep", note=LINES)
        Decision.objects.create(participant=odd.row, verdict="exclude", note=TEXT)
        lab.check()
        return [person.row for person in people]

    def _pay(self, lab):
        """The outcome of batch 1 is unknown, and batch 2 is still to be paid."""
        for person in self.people[:2]:
            owe(person, TEXT, Decimal(1))
            make_batches(self.study)
        long_ago = timezone.now() - timedelta(hours=1)
        self.study.batches.filter(number=1).update(sent_at=long_ago, times_sent=1)
        lab.post("pay/", participant=self.people[2], amount=1, note=TEXT, key="b")

    def _import(self, client):
        def upload(route, content, **options):
            file = SimpleUploadedFile(f"{TITLE}.csv", content)
            return client.post(route, {"file": file, **options}).url

        self.uploads = []
        for route, slug in (("/admin/import-matches/", "moves"), (_JUDGEMENTS, "ratings")):
            options = {"study": slug, "title": TITLE, "citation": LINES, "source": LINES}
            client.post(upload(route, SAMPLES[route], **options), {"confirm": "yes"})
            self.uploads.append(upload(route, SAMPLES[route], **options | {"study": "waiting"}))
        client.post(upload(_PREDICTIONS, SAMPLES[_PREDICTIONS]), {"confirm": "yes"})
        self.uploads.append(upload(_PREDICTIONS, f"model,game,fun\n{TEXT},3x3,1".encode()))
        assert Upload.objects.exclude(destination="").count() == 3

    def _analyse(self, run_jobs):
        with ChatServer() as chat, override_settings(CHAT_URL=chat.url):
            chat.script = [says(LINES)]
            asked = {"model": TEXT}
            queue_asking(
                Asking("talker", self.study, prompts_of(self.study, "-before", "fast"), 1, asked)
            )
            run_jobs()
        assert Reply.objects.exists()
        run = Run.objects.create(title=TITLE, owner=self.owner, pool_size=7)
        run.games.add(Game.of("2x2, 2"))
        queue_run(run)
        small = {"rows": "3", "columns": "3", "k": "3", "n": 10}
        queue_search(Search.objects.create(title=TITLE, owner=self.owner, **small))
        queue_new_matches()
        queue_forecast(self.study, Request(people=(8,), runs=FEWEST_RUNS), pilot=None)
        raters = list(StoredRater.objects.values_list("name", flat=True))
        self.report = queue_report(self.study, [], Options(["random"], raters=raters))
        for study in Study.objects.filter(slug__in=["every", "moves", "ratings"]):
            queue_export(study, excel=True)
        run_jobs()
        Chunk.objects.update(leased_until=None)  # the report pauses for its predictions
        run_jobs()
        unfinished = Job.objects.exclude(status=Job.Status.DONE)
        assert not unfinished, unfinished.values_list("title", "error")
        failed = queue_job("report", TITLE, [])
        Job.objects.filter(pk=failed.pk).update(status=Job.Status.FAILED, error=LINES)
        self.study.jobs.add(failed)
        AuthToken.objects.create(self.owner)


def _answer_up_to(name, person, win):
    step = person.step
    while step and step["name"] != name:
        answer = {key: TEXT for key, value in good_answer(step).items() if isinstance(value, str)}
        if step["name"] == "position":
            answer = {"cells": [2]}
        elif step["name"] == "rate":
            answer = {"win": win + step["number"]}
        elif step["name"] == "think":
            clear = {"step": step["number"], "key": TEXT, "action": "clear"}
            person.post("scratchpad/", {"events": [clear | {"rows": 3, "cols": 3}]})
        elif step["name"] == "suggest":
            reset = {"step": step["number"], "key": TEXT, "action": "reset"}
            person.post("clicks/", {"events": [reset]})
        elif step["name"] == "survey":
            paste = {"step": step["number"], "key": TEXT, "kind": "paste", "field": TEXT}
            person.post("events/", {"events": [paste]})
        step = person.advance(step, **answer)
