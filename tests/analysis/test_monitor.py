from django.db import connection
from django.test.utils import CaptureQueriesContext

from benchmarks.crowd import multiply
from experiments.models import Participant, Step
from experiments.participation.simulated import queue_participants
from experiments.tasks.quiz.models import QuizAnswer
from tests.support.fieldwork import ids, on_prolific
from tests.support.people import Person

MONITOR = "/admin/studies/pilot/monitor/"


def test_the_funnel_exits_pace_and_coverage(make_study, paymaster, clock, run_jobs):
    study = make_study(codes=["4x4, 3"], reward=5, create_game=False)
    study.exits.filter(reason="completed").update(amount=1)
    Person(study).join().go_to("survey")
    for minutes in (10, 20, 28):
        person = Person(study).join()
        clock.advance(60 * minutes)
        person.finish()
    Person(study).join().go_to("rate").submit()
    Person(study).join().go_to("rate").post("withdraw/")
    Person(study).enter("decline")
    queue_participants(study, 2)
    run_jobs()

    page = paymaster.get(MONITOR).context
    levels = page["funnel"]
    assert [(level.name, level.reached, level.here, level.stopped) for level in levels] == [
        ("instructions", 6, 0, 0),
        ("quiz", 6, 0, 0),
        ("game 1", 6, 0, 1),
        ("game 2", 5, 1, 0),
        ("survey", 4, 0, 1),
        ("debrief", 3, 0, 0),
    ]
    assert page["statuses"] == {"completed": 3, "in progress": 1, "dropped out": 1, "withdrew": 1}
    assert page["turnaways"] == {"No Consent": 1}
    assert tuple(vars(page["pace"]).values()) == (3, 20, 1500, 1800)
    (coverage,) = page["coverage"]
    assert sorted(counts["outcome"] for counts in coverage.games.values()) == [4, 5]
    assert "These are not people" in paymaster.get(f"{MONITOR}?kind=simulated").text


def test_each_sign_flags_its_person_and_rejects_nobody(study, exported, clock):
    on_prolific(study)
    odd = ids(9) | {"PROLIFIC_PID": "my name"}
    names = ("plain", "fast", "quick_answers", "standard_answers", "pasted", "left_the_tab")
    names += ("quiz_retries", "other_submission")
    people = {name: Person(study, **ids(at)).join() for at, name in enumerate(names)}
    people["odd_id"] = Person(study, **odd).join()
    for name, kind, times in (
        ("pasted", "paste", 1),
        ("left_the_tab", "hidden", 3),
        ("plain", "hidden", 2),
    ):
        events = [{"step": 1, "key": str(key), "kind": kind} for key in range(times)]
        people[name].post("events/", {"events": events})
    Person(study, **ids(7) | {"SESSION_ID": "another"}).enter("return")
    for _ in range(3):
        people["standard_answers"].go_to("rate").submit(win=50, draw=0)
    people["fast"].finish()
    clock.advance(600)
    for person in people.values():
        person.finish()
    QuizAnswer.objects.filter(participant=people["quiz_retries"].row).update(attempt=2)
    Step.objects.exclude(participant=people["quick_answers"].row).update(response_ms=5000)

    flags = exported(study, "quality_flags")
    expected = {(one.row.pseudonym, name) for name, one in people.items() if name != "plain"}
    assert set(zip(flags.participant, flags.sign, strict=True)) == expected
    assert exported(study, "judgements").excluded.isna().all()


def test_ten_thousand_participants_take_no_more_queries(fieldwork, paymaster):
    lists = ["", "experiments/participant/", "rating/createdgame/", "play/match/", "modeling/job/"]
    lists += ["experiments/study/"]
    lists += [f"studies/{study.slug}/pay/" for study in fieldwork.studies]
    # These say whether there is room, which is counted only once enough people have come.
    tabs = [
        f"studies/{study.slug}/{tab}" for study in fieldwork.studies for tab in ("", "monitor/")
    ]

    def queries(page):
        with CaptureQueriesContext(connection) as captured:
            assert paymaster.get(f"/admin/{page}").status_code == 200
        return len(captured)

    few = {page: queries(page) for page in lists}
    multiply(400)
    few |= {page: queries(page) for page in tabs}
    multiply(5)
    assert Participant.objects.count() == 10_000
    assert {page: queries(page) for page in lists + tabs} == few
