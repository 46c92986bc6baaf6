from dataclasses import dataclass

from django import forms

from experiments.blocks import settings
from experiments.blocks.task import Json, Screen, Task, block_of
from experiments.blocks.texts import filled, to_html
from experiments.models import Participant, Step
from groundwork.text_fields import TextField

_WORDS_A_MINUTE = 200


@dataclass(frozen=True)
class PageSettings:
    title: str = settings.setting("", TextField(label="Heading", max_length=200, required=False))
    text: str = settings.setting(
        "",
        TextField(
            label="Text",
            max_length=50_000,
            required=False,
            widget=forms.Textarea({"rows": 12}),
            help_text="In Markdown.",
        ),
    )
    read_seconds: int = settings.whole_number("Least seconds to read it", 0, least=0, most=240)


def _show(step: Step) -> Json:
    page = Page(block_of(step))
    text = filled(page.settings.text, page.block)
    return {"title": page.settings.title or page.study.title, "html": to_html(text)}


class Page(Task):
    title = "Page of text"
    about = "People read a page, for a least time if you want one."
    settings_class = PageSettings
    settings: PageSettings
    screens = {"page": Screen(_show)}
    is_main = False

    def steps(self, participant: Participant) -> list[Step]:
        return [Step(name="page", wait_seconds=self.settings.read_seconds)]

    def minutes(self) -> float:
        reading = len(self.settings.text.split()) / _WORDS_A_MINUTE
        return max(reading, self.settings.read_seconds / 60)

    def problems(self) -> list[str]:
        return [] if self.settings.text else ["It has no text."]
