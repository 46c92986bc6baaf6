import json
from argparse import ArgumentParser
from typing import Any

from analysis.raters import chat
from analysis.raters.asking import DEFAULT_TIMEOUT, Asking, active_job, queue_asking
from analysis.raters.stored import named
from analysis.raters.summary import replies_in_words
from experiments.outside.prompts import prompts_of
from firstplay.management.base import FirstplayCommand
from firstplay.management.options import find_study
from groundwork.errors import InputError, quoted

_NOT_PARAMETERS = ("model", "messages", "n", "stream")


class Command(FirstplayCommand):
    help = (
        "Put a study's rules and questions to the language model at FIRSTPLAY_CHAT_URL, and store "
        "its answers as a rater. Repeat the command to resume."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME", help="the rater's")
        parser.add_argument("--study", required=True, help="its short name")
        parser.add_argument(
            "--samples", metavar="N", type=int, required=True, help="for each game and condition"
        )
        parser.add_argument("--model", metavar="ID", help="as the API names it (default: NAME)")
        parser.add_argument(
            "--parameter",
            metavar="KEY=VALUE",
            action="append",
            default=[],
            help="sent with each request, such as temperature=0.7; may be repeated",
        )
        parser.add_argument("--block", metavar="KEY", default="", help="only this block")
        parser.add_argument("--arm", default="", help="only this arm, such as fast/paid")
        parser.add_argument(
            "--timeout",
            metavar="S",
            type=float,
            default=DEFAULT_TIMEOUT,
            help="seconds to wait for a reply (default: %(default)s)",
        )
        parser.add_argument(
            "--preview", action="store_true", help="count the requests, show prompts, and send none"
        )

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        study = find_study(options["study"])
        prompts = prompts_of(study, options["block"], options["arm"])
        request = {"model": options["model"] or name, **dict(map(_parameter, options["parameter"]))}
        if chat.holds_key(json.dumps([name, request])):
            raise InputError("These arguments would be stored, and one of them holds the key.")
        asking = Asking(name, study, prompts, options["samples"], request, options["timeout"])
        missing = len(asking.missing())
        if missing and not options["preview"]:
            chat.address()  # so that a bad one is the only line
        self.stdout.write(
            f"Requests to send: {missing:,}. Prompts: {len(prompts):,}. Samples of each: "
            f"{asking.samples:,}. Already answered: {asking.total - missing:,}."
        )
        self.stdout.flush()
        if options["preview"]:
            self._show_prompts(asking)
            return
        try:
            if missing or active_job(name):  # a kill may have come just after the last reply
                self.finish_or_cancel([queue_asking(asking)])
        finally:
            rater = named(name)
            if rater:
                self.stdout.write(replies_in_words(rater))

    def _show_prompts(self, asking: Asking) -> None:
        """The first of each condition."""
        shown = set()
        for (game, condition), text in asking.prompts.items():
            if condition not in shown:
                shown.add(condition)
                self.stdout.write(f"\n--- {game} ({condition}) ---\n{text}")


def _parameter(typed: str) -> tuple[str, Any]:
    """The value is JSON, or else text."""
    key, _, text = (part.strip() for part in typed.partition("="))
    if not key or not text:
        raise InputError("A parameter looks like temperature=0.7.")
    if key in _NOT_PARAMETERS:
        raise InputError(f"The parameter {quoted(key)} is the command's to set.")
    try:
        value = json.loads(text)
        json.dumps(value, allow_nan=False)
    except ValueError:
        value = text
    return key, value
