"""A researcher who follows every link and presses every button, and so needs no list of pages."""

import re
from collections import deque
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cache
from html.parser import HTMLParser
from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit

from django.contrib.admindocs.views import extract_views_from_urlpatterns, simplify_regex
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from django.urls import get_resolver, resolve

from benchmarks.researcher.holds import watching_holds
from experiments.models.memory import forget_everything
from tests.support.fieldwork import TEXT
from tests.support.uploads import SAMPLES

ROUTES = [
    simplify_regex(route)
    for _, route, *_ in extract_views_from_urlpatterns(get_resolver().url_patterns)
]
LINES = f"{TEXT}\r\n'{TEXT}"
_MOST_STEPS = 3  # a form, its preview and its confirmation
_DJANGOS_OTHER_SAVES = ("_addanother", "_continue")
_FREE_INPUTS = ("text", "search", "url", "email", "password", "number")


@cache
def route_of(url):
    return simplify_regex(resolve(urlsplit(url).path).route)


@dataclass(frozen=True)
class Request:
    method: str
    url: str
    fields: tuple[tuple[str, str], ...] = ()
    file_inputs: tuple[str, ...] = ()

    @property
    def route(self):
        return route_of(self.url)

    @property
    def shape(self):
        """What requests share if they differ only in their objects and values."""
        names = [name for name, _ in self.fields]
        return self.method, self.route, frozenset(re.sub(r"\d+", "", name) for name in names)

    def send(self, client):
        if self.method == "get":
            return client.get(self.url)
        data = {}
        for name, value in self.fields:
            data.setdefault(name, []).append(value)
        for name in self.file_inputs:
            assert self.route in SAMPLES, f"Add a sample for {self.route} to SAMPLES."
            data[name] = SimpleUploadedFile(f"{TEXT}.csv", SAMPLES[self.route])
        return client.post(self.url, data)


@dataclass(frozen=True)
class Visit:
    request: Request
    status: int
    headers: dict[str, str]
    content: bytes = field(repr=False)
    templates: frozenset[str] = field(repr=False)
    has_written: bool

    @property
    def text(self):
        return self.content.decode(errors="replace")

    @property
    def is_markup(self):
        return self.headers.get("Content-Type", "").startswith(("text/html", "image/svg"))


@dataclass
class _Form:
    method: str
    action: str
    fields: list = field(default_factory=list)
    free: dict = field(default_factory=dict)  # by the name of a box, what can be typed into it
    unticked: list = field(default_factory=list)
    file_inputs: list = field(default_factory=list)
    buttons: list = field(default_factory=list)


class _Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.links = []
        self.forms = []
        self._form = None
        self._select = None
        self._textarea = None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        self.links += [given[name] for name in ("href", "src", "data-url") if given.get(name)]
        if tag == "form":
            self._form = _Form(given.get("method", "get").lower(), given.get("action") or "")
            self.forms.append(self._form)
        elif self._form and "disabled" not in given:
            self._read_control(tag, given)

    def _read_control(self, tag, given):
        form = self._form
        name = given.get("name")
        value = given.get("value") or ""
        control = given.get("type", {"button": "submit", "input": "text"}.get(tag))
        if control == "submit":
            form.buttons.append((name, value, given.get("formaction")))
        elif tag == "option" and self._select:
            if "selected" in given:
                form.fields.append((self._select, value))
            elif value:
                form.unticked.append((self._select, value))
        elif not name or "__prefix__" in name:
            return
        elif tag == "select":
            self._select = name
        elif tag == "textarea":
            self._textarea = [name, ""]
            form.free[name] = LINES
        elif control == "file":
            form.file_inputs.append(name)
        elif control in ("checkbox", "radio"):
            (form.fields if "checked" in given else form.unticked).append((name, value or "on"))
        elif tag == "input":
            form.fields.append((name, value))
            if control in _FREE_INPUTS:
                form.free[name] = TEXT

    def handle_data(self, data):
        if self._textarea:
            self._textarea[1] += data

    def handle_endtag(self, tag):
        if tag == "form":
            self._form = None
        elif tag == "select":
            self._select = None
        elif tag == "textarea" and self._textarea:
            name, text = self._textarea
            self._form.fields.append((name, text.removeprefix("\n")))
            self._textarea = None


def _submissions(form, url):
    """Each button with the form as shown, and the first also with text typed into every box.

    Each comes with a key, which it shares with the same press on another object's page.
    """
    shown = list(form.fields)
    chosen = {name for name, _ in shown}
    for name, value in form.unticked:  # or there would be nothing to confirm
        if name not in chosen and not name.endswith("-DELETE"):
            shown.append((name, value))
            chosen.add(name)
    typed = [(name, form.free.get(name, value)) for name, value in shown]
    for place, (name, value, action) in enumerate(form.buttons or [(None, "", None)]):
        if name in _DJANGOS_OTHER_SAVES:
            continue
        target = urljoin(url, action or form.action)
        pressed = [(name, value)] if name else []
        for fields in [shown, typed] if form.free and place == 0 else [shown]:
            if form.method == "post":
                request = Request("post", target, (*fields, *pressed), tuple(form.file_inputs))
            else:
                request = Request("get", f"{urlsplit(target).path}?{urlencode(fields + pressed)}")
            yield request, (request.shape, re.sub(r"\d+", "", value), fields is typed)


class Crawler:
    """Whatever a button changes is undone, here and on the stand-in for Prolific."""

    def __init__(self, client, prolific):
        self._cookies = client.cookies
        self._prolific = prolific
        self._client = Client(raise_request_exception=False)
        self._pressed = set()
        self.visits = []

    def crawl(self, first_requests):
        self._client.cookies = deepcopy(self._cookies)
        waiting = deque(first_requests)
        seen = set().union(*map(_news_in, waiting))
        while waiting:
            request = waiting.popleft()
            with self._undone():
                visit = self._visit(request)
            page = _Page(visit.text if visit.is_markup else "")
            for link in page.links:
                following = Request("get", urljoin(visit.request.url, link).partition("#")[0])
                if following.url.startswith("/admin/") and _news_in(following) - seen:
                    seen |= _news_in(following)
                    waiting.append(following)
            self._press_buttons(page, visit.request.url, step=1)
        return self.visits

    def _press_buttons(self, page, url, step):
        for form in page.forms:
            for request, key in _submissions(form, url):
                if key in self._pressed:
                    continue
                self._pressed.add(key)
                with self._undone():
                    visit = self._visit(request)
                    if step < _MOST_STEPS and visit.is_markup:
                        self._press_buttons(_Page(visit.text), visit.request.url, step + 1)

    def _visit(self, request):
        """A form's redirect is followed, since the next page shows its message."""
        with watching_holds() as holds:
            response = request.send(self._client)
            content = response.getvalue()
        templates = frozenset(template.name for template in response.templates)
        headers = dict(response.headers)
        visit = Visit(request, response.status_code, headers, content, templates, bool(holds))
        self.visits.append(visit)
        if request.method == "post" and "Location" in headers:
            return self._visit(Request("get", urljoin(request.url, headers["Location"])))
        return visit

    @contextmanager
    def _undone(self):
        """By a savepoint, since some actions refuse to run inside `atomic`."""
        cookies = deepcopy(self._client.cookies)
        account = self._prolific.copy_of_state()
        savepoint = transaction.savepoint()
        yield
        transaction.savepoint_rollback(savepoint)
        forget_everything()
        self._client.cookies = cookies
        vars(self._prolific).update(account)


def _news_in(request):
    """One object stands for all of its route, and one value for all of a parameter.

    Only the form of a block differs by task, so each block of the draft is visited.
    """
    address = urlsplit(request.url)
    arguments = resolve(address.path).kwargs
    slug = arguments.get("slug") if arguments.get("slug") in ("every", "draft") else None
    block = None
    if slug == "draft" and request.route.endswith("<int:block>/"):
        block = arguments["block"]
    news = {(request.route, slug, block)}
    for name, value in parse_qsl(address.query, keep_blank_values=True):
        is_filter = "__" in name or name.startswith(("_", "is_"))  # Django's own
        if not is_filter:
            news.add((request.route, name, value if name == "block" and slug == "every" else None))
    return news
