"""Whatever link or button a page offers somebody, they may use."""

from html.parser import HTMLParser
from urllib.parse import urldefrag, urljoin, urlsplit

import pytest
from django.contrib.auth.models import Group, Permission, User
from django.db import transaction
from django.test import Client
from django.urls import resolve

from analysis.models import Search
from analysis.search.running import queue_search
from games.models import Game
from modeling.models import Run
from modeling.runs import queue_run


class Offers(HTMLParser):
    """The addresses of a page's links, and those to which its buttons post."""

    def __init__(self, url, html):
        super().__init__()
        self.url = url
        self.links = set()
        self.buttons = set()
        self.action = None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        is_button = given.get("type", "submit" if tag == "button" else "") == "submit"
        if tag == "a" and given.get("href"):
            self.links.add(urldefrag(urljoin(self.url, given["href"])).url)
        elif tag == "form":
            posts = given.get("method") == "post"
            self.action = urljoin(self.url, given.get("action", "")) if posts else None
        elif is_button and self.action:
            self.buttons.add(urljoin(self.action, given.get("formaction", "")))


def sort_of(url):
    """One page of each sort is enough, for each study."""
    route = resolve(urlsplit(url).path)
    return route.view_name, route.kwargs.get("slug")


def walk(client):
    """Return the sorts of page that were reached, and the offers that were refused."""
    reached = set()
    refused = []
    waiting = [("get", "/admin/", "")]
    while waiting:
        method, url, origin = waiting.pop()
        is_ours = url.startswith("/admin/") and url != "/admin/logout/"
        if not is_ours or (method, sort_of(url)) in reached:
            continue
        reached.add((method, sort_of(url)))
        with transaction.atomic():
            response = getattr(client, method)(url)
            transaction.set_rollback(True)
        if response.status_code == 403:
            refused.append(f"{origin} offers {method} {url}")
        elif method == "get" and response.status_code == 302:
            waiting.append(("get", response.url, origin))
        elif method == "get" and response["Content-Type"].startswith("text/html"):
            offers = Offers(url, response.text)
            waiting += [("get", link, url) for link in sorted(offers.links)]
            waiting += [("post", button, url) for button in sorted(offers.buttons)]
    return {sort[0] for _, sort in reached}, refused


@pytest.mark.slow
@pytest.mark.once
def test_no_link_or_button_ends_in_a_refusal(fieldwork, run_jobs):
    rights = Permission.objects.filter(group=Group.objects.get(name="Researchers"))
    viewing = rights.filter(codename__startswith="view_")
    roles = {
        "views-studies": viewing.filter(codename__endswith="study"),
        "views-everything": viewing,
        "sees-no-ids": rights,
    }
    run = Run.objects.create(title="Run", pool_size=2)
    run.games.add(Game.of("2x2, 2"))
    queue_run(run)
    search = Search.objects.create(title="Search", rows="3", columns="3", k="3", games=2, n=10)
    queue_search(search)
    run_jobs()
    refusals = []
    for name, permissions in roles.items():
        user = User.objects.create_user(name, is_staff=True)
        user.user_permissions.set(permissions)
        user.shared_studies.set(study.pk for study in fieldwork.studies)
        for owned in (Run, Search):
            owned.objects.update(owner=user)
        client = Client()
        client.force_login(user)
        reached, refused = walk(client)
        refusals += [f"{name}: {offer}" for offer in refused]
        assert {"study:pay", "analysis:data", "play:live", "watch:stimuli"} <= reached
    assert not refusals, "\n".join(refusals)
