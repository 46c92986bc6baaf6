"""A program that upgrades the frozen installation and uses it. It writes down what it finds.

Its clock starts at the moment of freezing, since statuses and absences depend on the time.
"""

import json
import sys
from datetime import datetime
from pathlib import Path

from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from tests.release.starting import set_up_django
from tests.support.clock import Clock

LAB = json.loads((Path(__file__).parent / "frozen/lab.json").read_text())


def upgrade_and_use(backup=None):
    from firstplay.database import prepare_database
    from tests.release import using

    clock = Clock()
    clock._now = datetime.fromisoformat(LAB["now"])
    timezone.now = clock.now
    if backup:
        call_command("restore", backup)
    else:
        prepare_database()
    using.export_all(Path("exports"))
    found = {"api": using.read_api(LAB["api_token"]), "due": using.amounts_due()}
    found["pages"] = statuses_of_pages()
    found["erased"] = greeting_of_the_erased()

    people = {
        label: using.with_token(person["study"], person["token"])
        for label, person in LAB["people"].items()
    }
    found["sees"] = {label: using.whereabouts(person) for label, person in people.items()}
    if not backup:  # a restored backup has just been shown to hold the same
        found |= finish(clock, people)
    Path("found.json").write_text(json.dumps(found))


def finish(clock, people):
    """Take everybody to their exit. Return the exits and the rewards, by label."""
    from experiments.models import LedgerEntry
    from tests.release import using

    found = {}
    players = [person for person in people.values() if person.study.kind == "play"]
    using.finish_matches(clock, players)
    found["exits"] = {label: person.finish().row.exit for label, person in people.items()}
    rewards = LedgerEntry.objects.filter(reason="reward")
    found["rewards"] = {
        label: [entry.amount for entry in rewards.filter(participant=person.row)]
        for label, person in people.items()
    }
    return found


def statuses_of_pages():
    """By address, for the second researcher and for one person of each study."""
    browser = Client()
    browser.post("/admin/login/", {"username": "second", "password": LAB["password"]})
    paths = ["/health/?only=database", "/admin/", "/admin/explorer/?game=4x4, 3&moves=5,6"]
    paths += [
        f"/admin/studies/{slug}/" for slug in ("rating-prolific", "rating-sona", "rating-open")
    ]
    for person in {person["study"]: person for person in LAB["people"].values()}.values():
        paths.append(f"/p/{person['token']}/")
        paths.append(f"/s/{person['study']}/{person['query']}")
    return {path: browser.get(path).status_code for path in paths}


def greeting_of_the_erased():
    from experiments.models import Study
    from tests.support.people import Person

    person = Person(Study.objects.get(slug="rating-prolific"))
    person.query = LAB["link_of_the_erased"]
    return person.greeting()


if __name__ == "__main__":
    set_up_django()
    upgrade_and_use(*sys.argv[1:])
