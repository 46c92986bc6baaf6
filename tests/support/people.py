"""A participant who uses the HTTP endpoints as the browser does."""

import json
import re
import secrets
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection
from django.test import Client
from django.utils.http import urlencode

from experiments.models import Participant
from experiments.tasks.quiz.models import QuizItem


class Person:
    def __init__(self, study, **params):
        self.client, self.key, self.api = Client(), secrets.token_hex(16), None
        self.study, self.query = study, f"?{urlencode(params)}"

    def open_link(self):
        return self.client.get(self.study.entry_path + self.query)

    def greeting(self):
        page = self.open_link().content.decode()
        return json.loads(re.search(r'id="page-data"[^>]*>(.*?)</script>', page)[1])

    def enter(self, action, **body):
        url = f"/api{self.study.entry_path}{action}/{self.query}"
        response = self.client.post(url, {"key": self.key, **body}, "application/json")
        if "path" in response.json():
            self.api = f"/api{response.json()['path']}"
        return response

    def consent(self, **changes):
        ticks = {"adult": True, "read": True, "agree": True}
        digest = changes.pop("digest", None) or self.greeting().get("digest", "none")
        return self.enter("join", **ticks | changes, digest=digest)

    def join(self, digest=None):
        """With the consent form's digest, they need not fetch the entry page."""
        response = self.consent(digest=digest)
        assert self.api, response.json()
        return self

    @property
    def token(self):
        return self.api.split("/")[3]

    @property
    def row(self):
        return Participant.objects.get(token=self.token)

    @property
    def state(self):
        return self.client.get(self.api).json()

    @property
    def step(self):
        return self.state["step"]

    def post(self, path, body=None):
        return self.client.post(self.api + path, body or {}, "application/json")

    def submit(self, number=None, **changes):
        """Answer the current step well, except for `changes`."""
        return self._answer(self.step, number, changes)

    def _answer(self, step, number, changes):
        answer = (good_answer(step) if step else {}) | changes
        body = {"answer": answer, "response_ms": 1234}
        return self.post(f"steps/{number or step['number']}/", body)

    def advance(self, step, **changes):
        """Answer `step`, and return the next one, as the reply shows it."""
        response = self._answer(step, None, changes)
        assert response.status_code == 200, response.json()
        return response.json()["step"]

    def go_to(self, name):
        self.step_on_reaching(name)
        return self

    def step_on_reaching(self, name):
        step = self.step
        while step and step["name"] != name:
            step = self.advance(step)
        return step

    def finish(self):
        return self.go_to(None)


def good_answer(step):
    if step["name"] == "quiz":
        right = {item["key"]: QuizItem.objects.get(pk=item["key"]).answer for item in step["items"]}
        return {"attempt": step["attempt"], "pledge": True, **right}
    if step["name"] == "survey":
        return {
            part["key"]: _survey_answer(question)
            for question in step["questions"]
            for part in question["statements"] or [question]
        }
    if step["name"] == "create":
        return {"board_size": "6 x 7", "rules": "Four in a row wins."}
    if step["name"] == "suggest":
        empty = sorted({*range(step["rows"] * step["cols"])} - {*step["cells"]})
        return {"cells": [empty[at] for at in (0, -1, 0, 0, -1)]}
    values = {"win": 75, "draw": 20, "fun": 60, "skill": 40, "p1_skill": 30, "p2_skill": 70}
    sliders = step.get("sliders", []) + step.get("skills", [])
    return {slider["key"]: values[slider["key"]] for slider in sliders}


def _survey_answer(question):
    if question["kind"] == "number":
        return next(one for one in (question["least"], question["most"], 30) if one is not None)
    return {"slider": 30, "text": "text", "choices": [1]}.get(question["kind"], 1)


def at_once(actions):
    """Run the actions in threads that start together, and return their results."""
    barrier = Barrier(len(actions))

    def run(action):
        try:
            barrier.wait()
            return action()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(actions)) as threads:
        return list(threads.map(run, actions))
