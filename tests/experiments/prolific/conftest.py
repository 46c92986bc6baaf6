import pytest

from experiments.prolific import client as prolific_client
from experiments.prolific.tokens import keep_token
from tests.support.fieldwork import on_prolific
from tests.support.lab import Lab
from tests.support.prolific import TOKEN, StandIn


@pytest.fixture
def prolific(settings, monkeypatch):
    monkeypatch.setattr(prolific_client, "PAUSES_WHEN_THROTTLED", (0, 0, 0))
    with StandIn() as stand_in:
        settings.PROLIFIC_URL = stand_in.url
        yield stand_in


@pytest.fixture
def lab(prolific, make_study, paymaster, researcher, run_jobs):
    """An open study for three people, whose owner has a token."""
    keep_token(researcher, TOKEN)
    study = on_prolific(make_study(reward=3, people=3, pool_size=10))
    run_jobs()
    return Lab(study, prolific, paymaster, run_jobs)


@pytest.fixture
def running(lab):
    lab.make_draft()
    lab.publish()
    return lab
