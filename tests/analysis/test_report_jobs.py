import pytest
from django.db.models import Q

from analysis.export.archives import queue_export
from analysis.report import jobs as reports
from analysis.report.making import Options
from groundwork.jobs.chunks import run_next_chunk
from groundwork.jobs.models import Job
from groundwork.jobs.queue import cancel_job, end_job, retry_job
from tests.support.people import Person

URL = "/admin/studies/pilot/reports/"


@pytest.fixture
def rated(make_study):
    study = make_study(codes=["10x10, 5"], create_game=False, games_per_person=1)
    Person(study).join().finish()
    Job.objects.all().delete()
    return study


def start_report(study, seed=0):
    """Return its job, once that has queued simulations and proofs."""
    job = reports.queue_report(study, [], Options(seed=seed)).jobs.get()
    run_next_chunk(Q(pk=job.pk))
    return job


def children(job):
    return {child.title.split()[0]: child.status for child in reports.prediction_jobs(job)}


def test_its_simulations_and_proofs_stop_and_go_on_with_it(rated, paymaster):
    job = start_report(rated)
    other = start_report(rated, seed=1)
    cancel_job(job)
    assert children(job) == {"Simulations": "cancelled", "Proofs": "cancelled"}
    assert children(other) == {"Simulations": "active", "Proofs": "active"}
    assert len(paymaster.get(URL).context["jobs"]) == 3
    retry_job(job)
    assert children(job) == children(other)
    rated.reports.all().delete()
    assert not Job.objects.filter(status="active").exists()


def test_jobs_that_it_queues_just_as_it_is_cancelled_stop_too(rated, monkeypatch):
    queue_missing = reports.queue_missing

    def cancelled_meanwhile(*arguments):
        cancel_job(Job.objects.get())
        return queue_missing(*arguments)

    monkeypatch.setattr(reports, "queue_missing", cancelled_meanwhile)
    assert set(children(start_report(rated)).values()) == {"cancelled"}


def test_a_failure_stays_on_the_tab_until_the_next_try(rated, paymaster):
    job = start_report(rated)
    end_job(job, "failed", "Out of luck.")
    assert set(children(job).values()) == {"cancelled"}
    assert [shown for shown, _ in paymaster.get(URL).context["jobs"]] == [job]
    cancel_job(start_report(rated))
    assert paymaster.get(URL).context["jobs"] == []


def test_a_cancelled_export_leaves_the_tab(study, paymaster):
    job = queue_export(study, excel=False).job
    assert job.title in paymaster.get("/admin/studies/pilot/data/").text
    cancel_job(job)
    assert job.title not in paymaster.get("/admin/studies/pilot/data/").text


def test_a_refused_form_keeps_its_input_with_each_error_at_its_field(study, paymaster):
    page = paymaster.post(URL, {"agents": "clever", "seed": -1, "outliers": "payoff"})
    assert set(page.context["form"].errors) == {"agents", "seed"}
    assert "clever</textarea>" in page.text


def test_a_cancelled_child_fails_the_report_in_plain_words(rated, clock):
    job = start_report(rated)
    child = reports.prediction_jobs(job).first()
    cancel_job(child)
    clock.advance(10)
    run_next_chunk(Q(pk=job.pk))
    job.refresh_from_db()
    assert job.status == "failed"
    assert job.error == f"It needs job {child.pk} ({child}), which is cancelled."
