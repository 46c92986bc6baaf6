"""A paid study of each kind, with people who have been through it and text in every free field."""

from django.core.files.uploadedfile import SimpleUploadedFile

from analysis.export.archives import queue_export
from experiments.models import Decision, Listing, ProlificToken, Study, StudySet
from experiments.recruiting.payments import make_batches
from experiments.recruiting.recruiters import RECRUITERS, use_recruiter
from experiments.tasks.play.predictions import queue_new_matches
from experiments.tasks.questionnaire.models import Question
from experiments.tasks.quiz.models import QuizItem
from games.models import Game, GameSet
from tests.support.people import Person, good_answer
from tests.support.players import Rival, begin, play, tick

TEXT = '=HYPERLINK("x")<img src=x id=typed>🎲'


def ids(number):
    """What Prolific adds to the link."""
    return {"PROLIFIC_PID": f"abcdef{number:018}", "STUDY_ID": "s1", "SESSION_ID": f"sub{number}"}


def on_prolific(study):
    use_recruiter(study, RECRUITERS["prolific"])
    return study


def upload(client, url, content, name="file.csv"):
    data = content if isinstance(content, bytes) else content.encode()
    return client.post(url, {"file": SimpleUploadedFile(name, data)})


def finish_with_text(person):
    step = person.step
    while step:
        typed = {key for key, value in good_answer(step).items() if isinstance(value, str)}
        if step["name"] == "suggest":
            click = {"step": step["number"], "key": "a", "action": "reset"}
            assert person.post("clicks/", {"events": [click]}).status_code == 200
        if step["name"] == "survey":
            paste = {"step": step["number"], "key": "a", "kind": "paste", "field": TEXT}
            assert person.post("events/", {"events": [paste]}).status_code == 200
        step = person.advance(step, **dict.fromkeys(typed, TEXT))
    return person


class Fieldwork:
    def __init__(self, make_study, make_play, make_watch, client, run_jobs):
        common = {"title": f"Secret {TEXT}", "contact": TEXT, "reward": 5, "pool_size": 10}
        self.rating = on_prolific(make_study("both", **common))
        self.play = on_prolific(make_play(sets=[["3x3, 3"]], **common))
        self.watch = on_prolific(make_watch(sets=[["3x3, 3"]], matches_per_game=1, **common))
        self.studies = [self.rating, self.play, self.watch]
        QuizItem.objects.update(prompt=TEXT, explanation=TEXT)
        Question.objects.update(prompt=TEXT)
        StudySet.objects.update(name=TEXT)
        Game.objects.update(category=TEXT)
        GameSet.objects.filter(name="Catalogue").update(name=TEXT)
        self.rating.rule_texts.create(game=Game.of("3x3, 3"), text=TEXT)

        self.rater = finish_with_text(Person(self.rating, **ids(1)).join())
        self.watcher = finish_with_text(Person(self.watch, **ids(2)).join())
        self.odd = Person(self.rating, **ids(3) | {"PROLIFIC_PID": "=1+1"}).join()
        rivals = [Rival(self.play, **ids(number)).join().go_to("lobby") for number in (4, 5)]
        tick(*rivals)
        self.match, self.winner, self.loser = begin(rivals)
        self.winner.act("offer", match=self.match.pk, number=1)
        play(self.match, [self.winner, self.loser], [0, 3, 1, 4, 2])
        for rival in rivals:
            finish_with_text(rival)
        queue_new_matches()

        Decision.objects.create(participant=self.rater.row, verdict="keep", note=TEXT)
        self.rater.row.demographics.create(name=TEXT, value=TEXT)
        adjustment = {"participant": self.rater.row, "amount": 1, "note": TEXT, "key": "a"}
        client.post("/admin/studies/pilot/pay/", adjustment)
        for study in (self.rating, self.play):
            make_batches(study)
        self._list_on_prolific()
        for study in Study.objects.all():
            queue_export(study, excel=True)
        run_jobs()

    def _list_on_prolific(self):
        owner = self.rating.owner
        ProlificToken.objects.create(user=owner, encrypted="", account=f"Secret {TEXT}")
        listed = {"status": TEXT, "link": TEXT, "problem": TEXT, "counts": {TEXT: 1}}
        listing = Listing.objects.create(study=self.rating, places=3, reward=500, **listed)
        listing.submissions.create(
            prolific_id="sub1", participant=self.rater.row, status=TEXT, code=TEXT
        )
