"""A stand-in for Prolific on loopback. It follows the documentation, and fails when told to."""

import json
import re
import secrets
import threading
from collections import Counter
from contextlib import suppress
from copy import deepcopy
from datetime import UTC, datetime
from decimal import Decimal
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, urlsplit

from tests.support.loopback import LoopbackServer

TOKEN = "a-secret-token-for-the-stand-in"
FEE = Decimal(4) / 3
LONGEST_PAGE = 2
_NEEDED = {"name", "description", "external_study_url", "prolific_id_option", "reward"}
_NEEDED |= {"total_available_places", "estimated_completion_time", "completion_codes"}
_TRANSITIONS = {
    ("UNPUBLISHED", "PUBLISH"): "ACTIVE",
    ("ACTIVE", "PAUSE"): "PAUSED",
    ("PAUSED", "START"): "ACTIVE",
    ("ACTIVE", "STOP"): "COMPLETED",
    ("PAUSED", "STOP"): "COMPLETED",
}


class Refusal(Exception):
    def __init__(self, detail, status=400):
        self.answer = status, {"error": {"status": status, "title": "No", "detail": detail}}


def new_id():
    return secrets.token_hex(12)


def page_of(rows, query):
    size = min(int(query.get("page_size") or query.get("limit") or 20), LONGEST_PAGE)
    start = (int(query["page"]) - 1) * size if "page" in query else int(query.get("offset", 0))
    if start and start >= len(rows):
        raise Refusal("Invalid page.", 404)
    following = "http://127.0.0.1:0/never-follow-this" if start + size < len(rows) else None
    links = {"next": {"href": following}}
    return {"results": rows[start : start + size], "meta": {"count": len(rows)}, "_links": links}


class Account:
    """Prolific's side. A method for a route takes its ids, and the query or the body."""

    def __init__(self):
        self.tokens = {TOKEN}
        self.name = ""  # if it is given, of the account, its workspaces and their projects
        self.currency = "USD"
        self.balance = 100_000
        self.cents_a_unit = 100  # as it reads a list of bonuses
        self.studies = {}
        self.submissions = {}
        self.bulk_bonuses = {}
        self.messages = []

    @property
    def study(self):
        (only,) = self.studies.values()
        return only

    @property
    def bonuses(self):
        """In cents, by person."""
        paid = Counter()
        for submission in self.submissions.values():
            paid[submission["participant_id"]] += sum(submission["bonus_payments"])
        return dict(+paid)

    def copy_of_state(self):
        return deepcopy({name: getattr(self, name) for name in vars(Account())})

    def accept(self, person=None):
        """Somebody takes a place. Return what Prolific adds to the link."""
        row = {"id": new_id(), "participant_id": person or new_id(), "status": "ACTIVE"}
        row |= {"study_id": self.study["id"], "started_at": datetime.now(UTC).isoformat()}
        self.submissions[row["id"]] = row | {"study_code": None, "bonus_payments": []}
        ids = (row["participant_id"], row["study_id"], row["id"])
        return dict(zip(("PROLIFIC_PID", "STUDY_ID", "SESSION_ID"), ids, strict=True))

    def submit(self, ids, code):
        submission = self.submissions[ids["SESSION_ID"]]
        submission |= {"status": "AWAITING REVIEW", "study_code": code}
        known = [each for each in self.study["completion_codes"] if each["code"] == code]
        for action in known[0]["actions"] if known else []:
            if action["action"] == "AUTOMATICALLY_APPROVE":
                submission["status"] = "APPROVED"
            elif action["action"] == "REQUEST_RETURN":
                self.request_return(submission["id"], {"request_return_reasons": ["By code"]})

    def set_status(self, ids, status):
        self.submissions[ids["SESSION_ID"]]["status"] = status

    def status_of(self, ids):
        return self.submissions[ids["SESSION_ID"]]["status"]

    def me(self, _):
        return {"id": new_id(), "email": self.name or "lab@example.org"}

    def workspaces(self, query):
        rows = [{"id": f"w{n}", "title": self.name or f"Lab {n}"} for n in (1, 2, 3)]
        return page_of(rows, query)

    def projects(self, workspace, query):
        return page_of([{"id": f"p-{workspace}", "title": self.name or "<b>Games</b>"}], query)

    def workspace_balance(self, _workspace, _):
        return {"currency_code": self.currency, "available_balance": self.balance}

    def cost(self, body):
        return {"total_cost": float(FEE * body["reward"] * body["total_available_places"])}

    def create_study(self, body):
        codes = [each["code"] for each in body.get("completion_codes", [])]
        if _NEEDED - body.keys() or len(set(codes)) < len(codes):
            raise Refusal({"fields": sorted(_NEEDED - body.keys())})
        study = body | {"id": new_id(), "status": "UNPUBLISHED"}
        self.studies[study["id"]] = study
        return 201, study

    def get_study(self, key, _):
        return self.studies[key]

    def delete_study(self, key, _):
        del self.studies[key]
        return {}

    def patch_study(self, key, body):
        study = self.studies[key]
        if study["status"] != "UNPUBLISHED":
            more = body.get("total_available_places", 0) - study["total_available_places"]
            if len(body) > 1 or more < 0:
                raise Refusal("Only the places of a published study can rise.")
            self._spend(FEE * study["reward"] * more)
            study["status"] = "ACTIVE"
        study |= body
        return study

    def transition(self, key, body):
        study = self.studies[key]
        if (study["status"], body["action"]) not in _TRANSITIONS:
            raise Refusal(["That transition is not possible."])
        if body["action"] == "PUBLISH":
            self._spend(FEE * study["reward"] * study["total_available_places"])
        study["status"] = _TRANSITIONS[study["status"], body["action"]]
        return study

    def _spend(self, cents):
        if cents > self.balance:
            raise Refusal("Insufficient funds.")
        self.balance -= round(cents)

    def demographics(self, _key, _):
        rows = [f"{row['id']},{row['participant_id']},31\n" for row in self.submissions.values()]
        return 200, f"Submission id,Participant id,Age\n{''.join(rows)}".encode()

    def list_submissions(self, query):
        rows = [row for row in self.submissions.values() if row["study_id"] == query["study"]]
        names = ("id", "participant_id", "status", "study_code", "started_at", "return_requested")
        return page_of([{name: row.get(name) for name in names} for row in rows], query)

    def get_submission(self, key, _):
        row = self.submissions[key]
        renamed = {"participant": row["participant_id"], "entered_code": row["study_code"]}
        kept = {name: row.get(name) for name in ("id", "status", "study_id", "return_requested")}
        return kept | renamed | {"bonus_payments": row["bonus_payments"] or None}

    def bulk_approve(self, body):
        for key in body["submission_ids"]:
            if self.submissions[key]["status"] == "AWAITING REVIEW":
                self.submissions[key]["status"] = "APPROVED"
        return "The request to bulk approve has been made."

    def request_return(self, key, body):
        self.messages.append((key, *body["request_return_reasons"]))
        self.submissions[key]["return_requested"] = datetime.now(UTC).isoformat()
        return {"id": key}

    def set_up_bonuses(self, body):
        rows = [row for row in self.submissions.values() if row["study_id"] == body["study_id"]]
        by_person = {row["participant_id"]: row for row in rows}
        bonuses = []
        for person, amount in (line.split(",") for line in body["csv_bonuses"].split("\n")):
            if person not in by_person:
                raise Refusal({"csv_bonuses": [f"{person} is not in this study."]})
            bonuses.append((by_person[person], float(Decimal(amount) * self.cents_a_unit)))
        amount = sum(cents for _, cents in bonuses)
        bulk = {"id": new_id(), "amount": amount, "total_amount": float(FEE * Decimal(amount))}
        self.bulk_bonuses[bulk["id"]] = bulk["total_amount"], bonuses
        return 201, bulk

    def pay_bonuses(self, key, _):
        """Each repeat pays again."""
        total, bonuses = self.bulk_bonuses[key]
        self._spend(total)
        for submission, cents in bonuses:
            submission["bonus_payments"].append(cents)
        return 202, "The request to pay has been made."


_ROUTES = {
    "GET users/me/": Account.me,
    "GET workspaces/": Account.workspaces,
    "GET workspaces/*/projects/": Account.projects,
    "GET workspaces/*/balance/": Account.workspace_balance,
    "POST study-cost-calculator/": Account.cost,
    "POST studies/": Account.create_study,
    "GET studies/*/": Account.get_study,
    "DELETE studies/*/": Account.delete_study,
    "PATCH studies/*/": Account.patch_study,
    "POST studies/*/transition/": Account.transition,
    "POST studies/*/demographic-export/": Account.demographics,
    "GET submissions/": Account.list_submissions,
    "GET submissions/*/": Account.get_submission,
    "POST submissions/bulk-approve/": Account.bulk_approve,
    "POST submissions/*/request-return/": Account.request_return,
    "POST submissions/bonus-payments/": Account.set_up_bonuses,
    "POST bulk-bonus-payments/*/pay/": Account.pay_bonuses,
}
PAY = "POST bulk-bonus-payments/*/pay/"


# A fault is given the function that acts. It returns the status and the body, or None to hang up.
def answers(status, body):
    return lambda act: (status, body)


def after_acting(fault):
    return lambda act: act() and fault(act)


def hangs_up(act):
    return None


THROTTLED = answers(429, {"message": "Too many requests", "detail": "Slow down."})
A_WEB_PAGE = b"<!doctype html><html><h1>Just a moment</h1></html>"


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        given = json.loads(sent) if sent else dict(parse_qsl(address.query))
        asked = f"{self.command} {address.path.removeprefix('/api/v1/')}"
        token = self.headers.get("Authorization", "").removeprefix("Token ")
        answer = self.server.answer(asked, given, token)
        if answer:
            with suppress(ConnectionError):
                self._send(*answer)

    do_POST = do_PATCH = do_DELETE = do_GET

    def _send(self, status, body):
        kind = "text/html" if body == A_WEB_PAGE else "text/csv"
        if not isinstance(body, bytes):
            kind = "application/json"
            body = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Location", "http://127.0.0.1:0/never-follow-this")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class StandIn(LoopbackServer, Account):
    def __init__(self):
        LoopbackServer.__init__(self, _Handler, "/api/v1")
        Account.__init__(self)
        self._faults = []
        self._acting = threading.Lock()

    def fail(self, route, *faults):
        """The next requests to this route meet these faults, one each."""
        self._faults += [(route, fault) for fault in faults]

    def stalls(self, act):
        self.closing.wait(60)

    def answer(self, asked, given, token):
        route = next(route for route in _ROUTES if _ids_in(asked, route) is not None)
        self.requests.append(route)

        def act():
            try:
                if token not in self.tokens:
                    raise Refusal(f"The token {token} is not valid.", 401)
                with self._acting:
                    answer = _ROUTES[route](self, *_ids_in(asked, route), given)
            except KeyError:
                return Refusal("Not found.", 404).answer
            except Refusal as refusal:
                return refusal.answer
            return answer if isinstance(answer, tuple) else (200, answer)

        for place, (faulty_route, fault) in enumerate(self._faults):
            if faulty_route == route:
                del self._faults[place]
                return fault(act)
        return act()


def _ids_in(asked, route):
    found = re.fullmatch(route.replace("*", r"([\w-]+)"), asked)
    return found.groups() if found else None
