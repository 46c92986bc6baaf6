import io

import pandas as pd
import pytest
from django.contrib.auth.models import Group, User

from games import parse_code
from games.models import Game
from groundwork.jobs.chunks import run_next_chunk
from groundwork.jobs.models import Job
from modeling import parse_agent, simulate
from modeling.models import Batch, Run
from tests.support.forms import form_at

ADD = "/admin/modeling/run/add/"
FORM = {"title": "Mine", "agents": "Partial\r\n\r\nmcts", "pool_size": 4, "seed": 3}
FORM |= {"solver_seconds": 0}


@pytest.fixture
def admin(client, researcher):
    client.force_login(researcher)
    return client


def results(admin):
    url = f"/admin/modeling/run/{Run.objects.get().pk}/results/?csv"
    return pd.read_csv(io.BytesIO(admin.get(url).content))


def test_a_run_resumes_and_extends_without_redoing_anything(admin, make_study, run_jobs):
    study = make_study(codes=["4x4, 3"], opened=False)
    admin.post(ADD, FORM | {"study": study.pk})
    run_next_chunk()
    assert results(admin).payoff.count() == 1
    done = set(Batch.objects.values_list("pk", flat=True))
    change = f"/admin/modeling/run/{Run.objects.get().pk}/change/"
    admin.post(change, form_at(admin, change) | {"pool_size": 9, "solver_seconds": 5})
    run_jobs()

    rows = results(admin)
    assert sum(batch.stop - batch.start for batch in Batch.objects.all()) == 4 * 9
    assert done < set(Batch.objects.values_list("pk", flat=True))
    assert list(rows.agent) == ["intuitive:partial=1", "mcts"] * 2
    for row in rows.itertuples():
        direct = simulate(parse_code(row.game), parse_agent(row.agent), n=9, seed=3)
        assert (row.p1_wins, row.draws) == (direct.p1_wins, direct.draws)
        assert row.positions_per_game == pytest.approx(direct.positions / 9)
    assert dict(zip(rows.game, rows.value, strict=True)) == {"3x3, 3": 0, "4x4, 3": 1}


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"agents": "mcts\nclever"}, "Bad agent"),
        ({"agents": ""}, "Give 1 to 50 agents"),
        ({"games": []}, "Choose a set"),
        ({"pool_size": 100_000, "agents": "mcts\nmcts:partial=1\nmcts:iterations=9999"}, "smaller"),
    ],
)
def test_a_bad_run_is_named_and_queues_nothing(admin, changes, named):
    form = FORM | {"games": [Game.objects.get(code="10x10, 5").pk]} | changes
    assert named in admin.post(ADD, form, follow=True).text
    assert Run.objects.count() == Job.objects.count() == 0


def test_another_researchers_study_is_not_on_offer(client, study):
    outsider = User.objects.create_user("second", is_staff=True)
    outsider.groups.add(Group.objects.get(name="Researchers"))
    client.force_login(outsider)
    assert "Select a valid choice" in client.post(ADD, FORM | {"study": study.pk}).text


def test_deleting_a_run_stops_its_work(admin, study):
    admin.post(ADD, FORM | {"study": study.pk})
    run = Run.objects.get()
    job = run.jobs.get()
    admin.post(f"/admin/modeling/run/{run.pk}/delete/", {"post": "yes"})
    assert (Run.objects.count(), Job.objects.get(pk=job.pk).status) == (0, "cancelled")
