import io
from xml.etree import ElementTree

import pytest
from django.contrib.auth.models import Group, User
from PIL import Image

from experiments.models import Study
from experiments.participation.simulated import queue_participants
from experiments.predictions.self_play import queue_predictions
from experiments.tasks.watch.models import Suggestion
from tests.support.people import Person
from tests.support.players import begin, pair_up, play


@pytest.fixture
def admin(client, researcher):
    client.force_login(researcher)
    return client


def texts_in(response):
    assert response["Content-Type"] == "image/svg+xml"
    return [one.text for one in ElementTree.fromstring(response.content).findall("{*}text")]


def test_heat_maps_keep_people_apart_from_simulations(admin, make_watch, run_jobs):
    study = make_watch(matches_per_game=1)
    queue_participants(study, 2, "random")
    run_jobs()
    for person in (Person(study).join() for _ in range(2)):
        person.go_to("watch").submit()
        person.submit()
    person.post("withdraw/")
    stop = Suggestion.objects.filter(step__participant__kind="human").first().stop
    url = f"{study.get_absolute_url()}boards/{stop.pk}/"
    *numbers, caption = texts_in(admin.get(f"{url}watchers.svg"))
    assert numbers == [*map(str, range(1, stop.move)), "60", "40"]
    assert caption.endswith("model self-play (intuitive). 1 human watcher, in %")
    assert "2 simulated watchers" in texts_in(admin.get(f"{url}watchers.svg?kind=simulated"))[-1]
    percents = [str(round(100 * one)) for one in stop.distribution.probabilities if one >= 0.005]
    assert texts_in(admin.get(f"{url}model.svg"))[stop.move - 1 : -1] == percents
    assert texts_in(admin.get(f"{url}played.svg"))[-2] == str(stop.move)
    assert admin.get(f"{url}other.svg").status_code == 404


def test_any_match_downloads_as_gif_and_svg(transactional_db, admin, make_play, run_jobs):
    study = make_play(sets=[["3x4, 3"]], anchored=False)
    match, *people = begin(pair_up(study))
    url = match.get_absolute_url()
    assert Image.open(io.BytesIO(admin.get(f"{url}moves.gif").content)).n_frames == 1
    play(match, people, [0, 4, 1, 5, 2])
    assert admin.get(f"{url}4-model.svg").status_code == 404
    queue_predictions(study)
    run_jobs()

    gif = Image.open(io.BytesIO(admin.get(f"{url}moves.gif").content))
    colours = []
    for frame in range(gif.n_frames):
        gif.seek(frame)
        colours.append(gif.convert("RGB").getpixel((8 + 60, 8 + 120 + 30)))  # in cell 4
    assert colours == [(255, 255, 255)] * 2 + [pytest.approx((200, 50, 43), abs=8)] * 4
    assert texts_in(admin.get(f"{url}2.svg")) == ["1", "2", "3x4, 3, human-human"]
    assert "by intuitive" in texts_in(admin.get(f"{url}4-model.svg"))[-1]
    assert {admin.get(f"{url}{name}.svg").status_code for name in ("6", "5-model")} == {404}


def test_another_researcher_reaches_neither_stimuli_nor_source(client, make_play, make_watch):
    source, study = make_play(), make_watch()
    outsider = User.objects.create_user("second", is_staff=True)
    outsider.groups.add(Group.objects.get(name="Researchers"))
    client.force_login(outsider)
    form = {"ask": "both", "title": "Mine", "slug": "mine", "source": source.pk}
    assert b"Select a valid choice" in client.post("/admin/new-study/watch/", form).content
    client.post("/admin/new-study/watch/", form | {"source": ""})
    stimulus = study.blocks.get(key="watch").stimuli.first()
    own, stop = f"stimuli/{stimulus.pk}/", stimulus.stops.first().pk
    for home in (study.get_absolute_url(), Study.objects.get(slug="mine").get_absolute_url()):
        assert client.post(f"{home}{own}swap/").status_code == 404
        for page in (f"{own}moves.gif", f"boards/{stop}/model.svg"):
            assert client.get(home + page).status_code == 404
    for page in ("stimuli/", "boards/"):
        assert client.get(study.get_absolute_url() + page).status_code == 404
