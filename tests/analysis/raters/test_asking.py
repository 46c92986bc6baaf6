"""`ask_model`, against a server on loopback."""

import io
import json
import logging
import subprocess
import zipfile
from collections import Counter
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from urllib.parse import quote

import pytest
from django.core.management import CommandError, call_command

from analysis.export.folder import write_export
from analysis.models import Reply, StoredRater
from analysis.raters import asking, chat
from analysis.raters.stored import delete_rater, find_rater
from experiments.outside.prompts import prompts_of
from firstplay.backup import write_backup
from games.models import Game
from groundwork.errors import InputError
from groundwork.jobs import chunks
from groundwork.jobs.models import Job
from groundwork.jobs.queue import retry_job
from tests.support.chat import (
    ANSWER,
    ChatServer,
    fails,
    hangs_up,
    responds,
    says,
    stalls,
    trickles,
)
from tests.support.compose import SERVICES
from tests.support.designs import GAME, OTHER_GAME, page, playing, rating
from tests.support.installation import Installation
from tests.support.services import wait_until

KEY = "sk-made/up+0123456789abcdefghijklmnop"
ASK = ["ask_model", "talker", "--study", "mixed", "--samples"]


@pytest.fixture
def api(settings, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ChatServer() as server:
        settings.CHAT_URL = server.url
        settings.CHAT_KEY = KEY
        yield server


@pytest.fixture
def study(make_blocks):
    """It has four prompts."""
    return make_blocks(rating(games=[GAME, OTHER_GAME], ask="both"), opened=False)


def ask(samples=1, *more):
    out = io.StringIO()
    call_command(*ASK, str(samples), *more, stdout=out)
    return out.getvalue()


def queue(study, timeout=60):
    request = {"model": "talker"}
    return asking.queue_asking(
        asking.Asking("talker", study, prompts_of(study), 1, request, timeout)
    )


def test_it_states_the_requests_stores_everything_and_asks_only_for_what_is_missing(api, study):
    preview = ask(2, "--preview")
    assert preview.startswith("Requests to send: 8. Prompts: 4.")
    assert (api.requests, StoredRater.objects.count()) == ([], 0)

    options = ["--model", "big/one", "--parameter", "temperature=0.7", "--parameter", "effort=low"]
    assert ask(2, *options).endswith("Replies: 8. Read: 8. Unreadable: 0.\n")
    path, authorization, sent = api.requests[0]
    assert (path, authorization) == ("/v1/chat/completions", f"Bearer {KEY}")
    assert api.prompts[0] in preview
    messages = [{"role": "user", "content": api.prompts[0]}]
    assert sent == {"model": "big/one", "temperature": 0.7, "effort": "low", "messages": messages}
    assert ask(2, *options).startswith("Requests to send: 0.")
    assert ask(3, *options).startswith("Requests to send: 4.")
    assert api.prompts == list(prompts_of(study).values()) * 3

    rater = find_rater("talker")
    assert rater.means("payoff") == pytest.approx({GAME: 0.4, OTHER_GAME: 0.4})
    assert rater.means("fun") == {GAME: 40, OTHER_GAME: 40}
    assert (len(rater.samples), study.participants.count()) == (12, 0)

    with pytest.raises(CommandError, match="same model and parameters"):
        ask(4)
    study.rule_texts.create(game=Game.of(GAME), text="Noughts and crosses.")
    with pytest.raises(CommandError, match=r"3x3, 3 .* in other words"):
        ask(4, *options)
    assert len(api.requests) == 12


def test_a_prompt_has_the_studys_language_and_rewordings(make_blocks):
    block = rating(games=[GAME, OTHER_GAME], ask="both")
    study = make_blocks(block, opened=False, language="de")
    study.rule_texts.create(game=Game.of(GAME), text="Drei gewinnt.")
    study.texts |= {"draw.prompt": "Endet es remis?", "draw.high": "Ganz sicher"}
    study.save()
    prompts = prompts_of(study)
    prompt = prompts[GAME, "outcome"]
    assert "\n\nDrei gewinnt.\n\n" in prompt
    assert '"draw": Endet es remis?' in prompt
    assert "100 = Ganz sicher\n\nBeenden Sie Ihre Antwort" in prompt
    assert prompt.endswith('{"win": N, "draw": N}')
    assert "Probebrett" not in prompt
    assert "3 Zeilen und 4 Spalten" in prompts[OTHER_GAME, "fun"]


def test_blocks_and_arms_with_other_words_must_be_chosen_between(make_blocks):
    reworded = {"texts": {"instructions.outcome": "Guess."}}
    study = make_blocks(
        page(),
        rating(),
        playing(games=[OTHER_GAME]),
        opened=False,
        factors={"hint": {"long": {}, "short": {"rating": reworded}}},
    )
    with pytest.raises(InputError, match=r"--block \(rating, play\) and --arm \(long, short\)"):
        prompts_of(study)
    prompts = prompts_of(study, arm="short")
    assert prompts[GAME, "outcome"].startswith("Guess.\n\nThe board has 3 rows")
    assert prompts[OTHER_GAME, "outcome"].startswith("You will read the rules of **1 board game**")
    assert list(prompts_of(study, "play")) == [(OTHER_GAME, "outcome")]
    with pytest.raises(InputError, match="The block page asks for no judgement"):
        prompts_of(study, "page")
    with pytest.raises(InputError, match=r"no arm 'tall'. Its arms: long, short"):
        prompts_of(study, arm="tall")


def test_nonsense_is_stored_and_counted_and_not_asked_for_again(api, study, paymaster):
    api.script = [
        says("<img src=x> Bananas, 60 or 70. \0 \ud83d"),
        responds(b"<html>\xff\0</html>"),
        says(None, refusal="I would rather not."),
        responds(" " * (chat.MAX_REPLY_BYTES + 1) + ANSWER),
    ]
    assert ask(2).endswith(
        "Replies: 8. Read: 4. Unreadable: 4 (no answer in the form that was asked for: 1; "
        "not a chat completion: 2; refused: 1).\n"
    )
    ask(2)
    assert (len(api.requests), len(find_rater("talker").samples)) == (8, 4)

    url = StoredRater.objects.get().get_absolute_url()
    assert "Unreadable: 4" in paymaster.get(url).text
    lines = list(map(json.loads, paymaster.get(f"{url}?replies").getvalue().splitlines()))
    assert [line["prompt"] for line in lines] == api.prompts
    assert lines[0]["reply"] == "<img src=x> Bananas, 60 or 70. \ufffd \ufffd"
    assert lines[1]["body"] == "<html>\ufffd\ufffd</html>"


def test_it_stops_once_if_no_reply_can_be_read(api, study):
    api.usually = says("Bananas.")
    with pytest.raises(CommandError, match="None of the first 20 replies"):
        ask(6)
    assert len(api.requests) == 20
    assert "Replies: 24. Read: 0." in ask(6)


@pytest.mark.parametrize(
    ("response", "named"),
    [
        (fails(401), "refuses access .* Check FIRSTPLAY_CHAT_KEY"),
        (fails(404, "No such model."), "status 404: 'No such model.'"),
        (fails(429, Retry_After=7200), "a pause of 120 minutes"),
    ],
)
def test_a_refusal_stops_the_job_and_the_command_resumes(api, study, response, named):
    api.script = [says(ANSWER), response]
    with pytest.raises(CommandError, match=named):
        ask()
    assert len(api.requests) == 2
    assert "Already answered: 1.\nReplies: 4. Read: 4." in ask()
    assert (len(api.requests), Job.objects.filter(kind=asking.JOB_KIND).count()) == (5, 1)


def test_a_mistyped_model_can_be_put_right(api, study):
    api.script = [fails(404)]
    with pytest.raises(CommandError):
        ask(1, "--model", "tlaker")
    assert "Read: 4." in ask()
    assert api.requests[-1][2]["model"] == "talker"


@pytest.mark.parametrize("status", [302, 307])
def test_a_redirect_is_not_followed(api, study, status):
    with ChatServer() as elsewhere:
        api.usually = responds("", status, Location=f"{elsewhere.url}/chat/completions")
        with pytest.raises(CommandError, match="redirects are not followed"):
            ask()
    assert (len(api.requests), elsewhere.requests) == (1, [])


def test_the_whole_job_waits_as_long_as_a_rate_limit_says(api, study, clock, run_jobs):
    in_5_minutes = format_datetime(datetime.now(UTC) + timedelta(minutes=5), usegmt=True)
    api.script = [fails(429, Retry_After=90), fails(503, Retry_After=in_5_minutes)]
    job = queue(study)
    sent = []
    for seconds in (0, 89, 4, 200, 101):
        clock.advance(seconds)
        run_jobs()
        sent.append(len(api.requests))
    job.refresh_from_db()
    assert (sent, job.status, Reply.objects.count()) == ([1, 1, 2, 2, 6], "done", 4)


def test_five_failures_in_a_row_stop_the_job_and_a_retry_goes_on(api, study, clock, run_jobs):
    cut_off = responds(ANSWER, Content_Length=999)
    api.script = [fails(500), says(ANSWER), hangs_up, cut_off, *[fails(429, "Slow down.")] * 3]
    job = queue(study)
    for _ in range(7):
        run_jobs()
        clock.advance(41)
    job.refresh_from_db()
    assert (
        job.error == "After 5 failures in a row: The server answers with status 429: 'Slow down.'."
    )
    assert (len(api.requests), Reply.objects.count()) == (7, 1)
    retry_job(job)
    run_jobs()
    assert (len(api.requests), Reply.objects.count()) == (10, 4)


@pytest.mark.parametrize("response", [stalls, trickles])
def test_a_stall_stops_the_job_and_the_command_resumes(api, study, clock, run_jobs, response):
    api.usually = response
    job = queue(study, timeout=0.1)
    for _ in range(5):
        run_jobs()
        clock.advance(41)
    job.refresh_from_db()
    assert job.error.endswith("The server did not answer within 0.1 s.")
    api.usually = says(ANSWER)
    assert "Replies: 4. Read: 4." in ask()


def test_only_a_process_with_the_commands_address_asks(api, study, settings, run_jobs):
    job = queue(study)
    assert queue(study) == job
    settings.CHAT_URL = ""
    assert not chunks.claimable().exists()
    settings.CHAT_URL = f"{api.url}/other"
    run_jobs()
    job.refresh_from_db()
    assert ("FIRSTPLAY_CHAT_URL differs" in job.error, api.requests) == (True, [])


def test_a_job_that_was_killed_after_its_last_reply_is_ended_without_a_request(api, study):
    ask()
    job = Job.objects.filter(kind=asking.JOB_KIND)
    job.update(status="active")
    job.get().chunks.update(done=False, leased_until=None)
    with pytest.raises(CommandError, match="is active"):
        ask(2)
    ask()
    assert (job.get().status, len(api.requests)) == ("done", 4)


def test_deleting_a_rater_stops_its_job(api, study, run_jobs):
    job = queue(study)
    chunks.run_next_chunk()
    delete_rater(StoredRater.objects.get())
    retry_job(job)
    run_jobs()
    assert (len(api.requests), Reply.objects.count()) == (1, 0)


@pytest.mark.parametrize(
    ("url", "key", "more", "named"),
    [
        ("", KEY, [], "Set FIRSTPLAY_CHAT_URL"),
        (KEY, "", [], "must look like"),
        (f"{{}}?key={KEY}", "", [], "no password and no query"),
        ("{}", f"{KEY}\n{KEY}", [], "holds a space, a line break"),
        ("{}", KEY, ["--parameter", f"api_key={KEY}"], "one of them holds the key"),
        ("{}", KEY, ["--parameter", "stream=true"], "the command's to set"),
        ("{}", KEY, ["--samples", "0"], "at least 1 sample"),
        ("{}", KEY, ["--samples", "5001"], "20,004 requests, and the limit is 20,000"),
        ("{}", KEY, ["--timeout", "nan"], "time-out must be above 0"),
    ],
)
def test_bad_input_sends_and_stores_nothing(api, study, settings, url, key, more, named):
    settings.CHAT_URL = url.format(api.url)
    settings.CHAT_KEY = key
    with pytest.raises(CommandError, match=named) as refusal:
        ask(1, *more)
    assert KEY not in str(refusal.value)
    assert (api.requests, StoredRater.objects.count()) == ([], 0)


def test_the_key_is_nowhere_though_the_server_repeats_it(
    transactional_db, api, study, paymaster, monkeypatch, caplog, tmp_path
):
    monkeypatch.setattr(asking, "PAUSES", (0, 0, 0, 0))
    monkeypatch.setattr(chunks, "_RETRY", timedelta(0))
    caplog.set_level(logging.DEBUG)
    escaped = KEY.replace("/", "\\/")
    api.script = [
        says(f"Your key is {KEY}. {ANSWER}"),
        responds(f'{{"echo": "{escaped} {quote(KEY, safe="")} {KEY[:20]}..."}}'),
        fails(500, f"{'x' * 280} {KEY}"),
        lambda handler: handler.wfile.write(f"Bearer {KEY}\r\n".encode()),
        fails(400, f"Bad header: Bearer {KEY}"),
        fails(401, f"Incorrect key: {KEY[:8]}***{KEY[-8:]}"),
    ]
    said = []
    for _ in range(2):
        with pytest.raises(CommandError) as refusal:
            ask()
        job = Job.objects.get(kind=asking.JOB_KIND)
        said += [str(refusal.value), paymaster.get(f"/admin/modeling/job/{job.pk}/change/").text]
        write_backup(tmp_path / "backup.zip")
        with zipfile.ZipFile(tmp_path / "backup.zip") as backup:
            said += [backup.read(name).decode() for name in backup.namelist()]
            assert "Your key is [key]" in backup.read("analysis_reply.jsonl").decode()
    assert "Bad header: Bearer [key]" in said[0]
    assert "The connection failed: 'Bearer [key]" in caplog.text
    url = StoredRater.objects.get().get_absolute_url()
    said += [paymaster.get(url + query).getvalue().decode() for query in ("", "?csv", "?replies")]
    write_export(study, tmp_path / "export")
    said += [path.read_text() for path in (tmp_path / "export").glob("*.*")]
    everything = "".join([*said, caplog.text])
    parts = [KEY[start : start + 8] for start in range(len(KEY) - 7)]
    assert [part for part in parts if part in everything] == []


def test_a_short_key_is_hidden_only_as_a_whole_word(settings):
    settings.CHAT_KEY = "x"
    assert chat.without_key("Bearer x, in 3x3 boxes") == "Bearer [key], in 3x3 boxes"


@pytest.mark.once
def test_after_a_kill_only_the_request_under_way_is_sent_again(transactional_db, api, study):
    api.script = [says(ANSWER), says(ANSWER), stalls]
    env = {"FIRSTPLAY_CHAT_URL": api.url, "FIRSTPLAY_JOB_LEASE_SECONDS": "1"}
    with Installation.on_the_test_database(**env) as installation:
        installation.start(*ASK, 1, stdout=subprocess.DEVNULL)
        wait_until(lambda: len(api.requests) == 3)
    assert "Already answered: 2.\nReplies: 4. Read: 4." in ask()
    assert sorted(Counter(api.prompts).values()) == [1, 1, 1, 2]
    assert api.prompts.count(api.prompts[2]) == 2


def test_compose_passes_the_variables_on():
    for service in ("web", "worker"):
        for name in ("FIRSTPLAY_CHAT_URL", "FIRSTPLAY_CHAT_KEY"):
            assert SERVICES[service]["environment"][name] == f"${{{name}:-}}"
