from functools import partial

from experiments.design.presets import watch_study
from experiments.models import Participant, Study
from firstplay import demo
from groundwork.jobs.models import Chunk
from modeling.models import Distribution


def test_setting_up_computes_nothing_so_that_the_server_can_answer_at_once(researcher):
    created = demo.create_missing_studies(researcher)
    statuses = {study.slug: study.status for study in Study.objects.all()}
    assert statuses == {"demo-rating": "open", "demo-play": "open", "demo-watch": "draft"}
    assert all(study.jobs.filter(status="active") for study in created)
    assert not Chunk.objects.filter(done=True).exists()
    assert not Participant.objects.exists()
    assert not Distribution.objects.exists()


def test_a_job_opens_the_watch_study_once_and_fills_it(researcher, run_jobs, monkeypatch, clock):
    small = partial(watch_study, "both", title="Demo", sets=[["4x4, 4"]], matches_per_game=1)
    monkeypatch.setattr(demo, "STUDIES", {"demo-watch": (small, 1)})
    demo.create_missing_studies(researcher)
    run_jobs()
    clock.advance(10)  # it may have come too early, and be waiting for another try
    run_jobs()
    demo.open_and_fill(slug="demo-watch")
    run_jobs()
    assert (Study.objects.get().status, Participant.objects.get().exit) == ("open", "completed")
