import pytest
from django.contrib.auth.models import Permission, User

from experiments.design.files import write_design
from experiments.design.lifecycle import clone_study
from experiments.models import Study
from experiments.tasks.watch.models import Stop
from experiments.tasks.watch.stops import STAGES
from games.models import Game
from tests.support.people import Person

PAGES = "/admin/studies/pilot/"


@pytest.mark.parametrize("make", ["make_study", "make_play", "make_watch"])
def test_a_clone_has_the_written_design_of_its_original(request, researcher, make):
    study = request.getfixturevalue(make)(seed=77, spare_places=3, contact="the lab")
    study.rule_texts.create(game=Game.of("3x3, 3"), text="Three in a row.")
    study.blocks.get(key="quiz").quiz_items.filter(order=1).update(order=9)
    study.exits.update(message="Bye", amount="0.25")
    # As a design file may give them: not the stops that the seed would draw.
    for move, stage in enumerate(STAGES, 2):
        Stop.objects.filter(stage=stage).update(move=move)
    clone = clone_study(study, owner=researcher)
    written = write_design(clone).replace(f"slug: {clone.slug}", f"slug: {study.slug}")
    assert written == write_design(study)


def test_a_clone_is_a_draft_without_people_or_codes(client, researcher, study):
    study.exits.update(code="OLD")
    Person(study).join()
    client.force_login(researcher)
    assert client.post(f"{PAGES}clone/").url == "/admin/studies/pilot-2/"
    clone = Study.objects.get(slug="pilot-2")
    assert (clone.status, clone.frozen_at, clone.participants.count()) == ("draft", None, 0)
    assert set(clone.exits.values_list("code", flat=True)) == {""}


def test_the_cloner_chooses_who_comes_along(client, researcher, colleague, study):
    third = User.objects.create_user("third", is_staff=True)
    stranger = User.objects.create_user("fourth", is_staff=True)
    study.members.add(colleague, third)
    client.force_login(colleague)
    offered = client.get(PAGES).context["clone_form"].fields["members"].queryset
    assert list(offered) == [researcher, third]
    assert client.post(f"{PAGES}clone/", {"members": [stranger.pk]}).context["clone_form"].errors
    client.post(f"{PAGES}clone/")
    client.post(f"{PAGES}clone/", {"members": [researcher.pk]})
    alone, shared = Study.objects.filter(owner=colleague).order_by("pk")
    assert (list(alone.members.all()), list(shared.members.all())) == ([], [researcher])


def test_cloning_needs_the_right_to_add_a_study(client, researcher, study):
    researcher.groups.clear()
    researcher.user_permissions.add(Permission.objects.get(codename="change_rating_study"))
    client.force_login(researcher)
    assert "Clone the study" not in client.get(PAGES).text
    assert "may not add rating studies" in client.post(f"{PAGES}clone/").text
    assert Study.objects.count() == 1
