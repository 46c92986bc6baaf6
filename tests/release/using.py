"""Using an installation as its people do. The release and today's code both run this."""

import io
from random import Random

from django.core.management import call_command
from django.test import Client

from experiments.models import Study
from experiments.recruiting.payments import balances_of
from experiments.tasks.play import opponent
from experiments.tasks.play.models import Match
from tests.support.players import Rival, wait


def export_all(folder):
    for slug in Study.objects.values_list("slug", flat=True):
        options = {"out": folder / slug, "recruiter_ids": True}
        call_command("export", slug, stdout=io.StringIO(), stderr=io.StringIO(), **options)


def read_api(token):
    """Each reply, by its address. The tables' rows are those of the exports."""
    paths = ["studies/", "jobs/", "games/?code=4x4, 3"]
    for slug in Study.objects.order_by("pk").values_list("slug", flat=True):
        parts = ("", "predictions/", "recruiter-ids/", "tables/judgements/?limit=2")
        paths += [f"studies/{slug}/{part}" for part in parts]
    client = Client(headers={"Authorization": f"Token {token}"})
    return {path: client.get(f"/api/v1/{path}").json() for path in paths}


def amounts_due():
    """What the next batches would pay, by pseudonym."""
    balances = [balance for study in Study.objects.all() for balance in balances_of(study)]
    return {balance.pseudonym: balance.due for balance in balances if balance.due}


def with_token(slug, token):
    """Somebody whose tab is still open."""
    person = Rival(Study.objects.get(slug=slug))
    person.api = f"/api/p/{token}/"
    return person


def whereabouts(person):
    """The step that their page shows, or their exit with its code and its way back."""
    state = person.state
    if state["step"]:
        return {"step": state["step"]["name"], "number": state["step"]["number"]}
    return {key: state["exit"][key] for key in ("reason", "code", "url")}


def finish_matches(clock, people):
    """Take people of a play study to their exits, with moves at random."""
    rng = Random(0)
    for _ in range(200):
        steps = {person: step for person in people if (step := person.step)}
        if not steps:
            return
        people = list(steps)
        for person, step in steps.items():
            if step["name"] == "play" and not step["match"]["result"]:
                _move(person, step, rng)
            elif step["name"] != "lobby":
                person.advance(step)
        wait(clock, 4, *steps)
        for match in opponent.due_matches():
            opponent.take_turn(getattr(match, "pk", match))  # the release lists their keys
    raise AssertionError(f"Stuck at {[step['name'] for step in steps.values()]}")


def _move(person, step, rng):
    match = Match.objects.get(pk=step["match"]["id"])
    if match.started_at and not match.ending and match.seat_to_move == step["seat"]:
        cell = rng.choice(match.position.legal_moves)
        person.act("move", match=match.pk, number=len(match.cells) + 1, cell=cell)
