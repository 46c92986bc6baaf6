import pytest

from analysis.raters.replies import read_reply
from tests.support.chat import completion

SLIDERS = ("win", "draw")
ANSWER = '{"win": 60, "draw": 0}'


@pytest.mark.parametrize(
    "text",
    [
        ANSWER,
        f"On a 3x3 board, 90 in 100 games are close.\n```json\n{ANSWER}\n```",
        'You want {"win": N, "draw": N}, so: {"Draw": "0", "why": "it is small", "WIN": 60.0}',
        f'<think>Perhaps {{"win": 10, "draw": 10}}?</think>{ANSWER}',
        f'{ANSWER} Once more: {{"answer": {ANSWER}}}',
    ],
)
def test_a_clear_answer_is_read(text):
    reading = read_reply(completion(text), SLIDERS)
    assert (reading.values, reading.problem, reading.text) == ({"win": 60, "draw": 0}, "", text)


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        (completion("About 60, and 0."), "no answer"),
        (completion(None), "no answer"),
        (completion('{"win": N, "draw": N}'), "no answer"),
        (completion(ANSWER, finish_reason="length"), "cut off"),
        (completion(ANSWER, finish_reason="content_filter"), "refused"),
        (completion(f'{ANSWER} or {{"win": 70, "draw": 0}}'), "several different"),
        (completion('{"win": 60}'), "not one value"),
        (completion('{"win": 60, "win": 70, "draw": 0}'), "not one value"),
        *(
            (completion(f'{{"win": {value}, "draw": 0}}'), "a value that is not")
            for value in ("0.6", "101", "-5", "true", "null", "NaN", '"50-60"', "[60]", "9" * 999)
        ),
        *(
            (body, "not a chat completion")
            for body in ("", ANSWER, "[]", "[" * 9999, '{"choices": []}', '{"choices": "abc"}')
        ),
        ('{"choices": [{"message": 7}]}', "not a chat completion"),
        (completion({"win": 60, "draw": 0}), "not a chat completion"),
    ],
    ids=lambda value: value[-50:],
)
def test_nothing_is_guessed(body, problem):
    reading = read_reply(body, SLIDERS)
    assert (reading.values, reading.problem[: len(problem)]) == ({}, problem)
