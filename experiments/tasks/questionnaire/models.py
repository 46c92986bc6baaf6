from django.core.exceptions import ValidationError
from django.db import models

from experiments.models import Block, Item, Participant
from experiments.models.study import between
from experiments.tasks.questionnaire import kinds
from experiments.tasks.questionnaire.numbers import LARGEST
from experiments.tasks.questionnaire.options import MAX_LENGTH, lines_in

_MAX_LIST_LENGTH = 20_000
_KEYS_HELP = "One a line. To give one a key for the export, write it as: key | words"


class Question(Item):
    class Kind(models.TextChoices):
        SLIDER = "slider", "Slider from 0 to 100"
        TEXT = "text", "Free text"
        NUMBER = "number", "Number"
        CHOICE = "choice", "Choice of one option"
        CHOICES = "choices", "Choice of several options"
        LIKERT = "likert", "Likert scale"

    block = models.ForeignKey(Block, models.CASCADE, related_name="questions")
    key = models.SlugField(db_index=False, help_text="Its name in the export.")
    kind = models.CharField("kind of answer", max_length=20, choices=Kind, default=Kind.SLIDER)
    required = models.BooleanField(
        "must people answer it?",
        null=True,
        blank=True,
        choices=[(None, "If it is a slider or a check"), (True, "Yes"), (False, "No")],
    )
    low = models.CharField("slider's label at 0", max_length=100, blank=True)
    middle = models.CharField("slider's label at 50", max_length=100, blank=True)
    high = models.CharField("slider's label at 100", max_length=100, blank=True)
    least = models.FloatField(
        "least number allowed", null=True, blank=True, validators=between(-LARGEST, LARGEST)
    )
    most = models.FloatField(
        "greatest number allowed", null=True, blank=True, validators=between(-LARGEST, LARGEST)
    )
    options = models.TextField(
        "options to choose from",
        max_length=_MAX_LIST_LENGTH,
        blank=True,
        help_text=f"{_KEYS_HELP}. A scale with no options has five points of agreement.",
    )
    statements = models.TextField(
        "statements to rate on the scale",
        max_length=_MAX_LIST_LENGTH,
        blank=True,
        help_text=f"{_KEYS_HELP}. With none, the prompt itself is rated.",
    )
    shuffle = models.BooleanField(
        "shuffle the options, or a scale's statements, for each person", default=False
    )
    prefer_not_to_say = models.BooleanField("offer “Prefer not to say”", default=False)
    answer = models.TextField(
        "right answer, if this is an attention check",
        max_length=2000,
        blank=True,
        help_text="Options or texts, one a line; a number, or a range such as 0 to 10; for "
        "statements, lines of: statement's key | option. A miss is flagged, and ends nothing.",
    )

    class Meta(Item.Meta):
        app_label = "experiments"  # where its table and its permissions were released
        verbose_name = "question"
        unique_together = [("block", "key")]

    @property
    def of_its_kind(self) -> kinds.Kind:
        return kinds.KINDS[self.kind](self)

    @property
    def needs_an_answer(self) -> bool:
        if self.required is None:
            return self.kind == self.Kind.SLIDER or bool(self.answer)
        return self.required

    @property
    def unused_settings(self) -> list[str]:
        return [name for name in kinds.SETTINGS if name not in self.of_its_kind.settings]

    def clean(self) -> None:
        # The form hides these, so they are left over from another kind.
        for name in self.unused_settings:
            setattr(self, name, getattr(Question(), name))
        self.of_its_kind.check()
        lines = lines_in(self.answer)
        try:
            self.answer = "\n".join(self.of_its_kind.clean_answer(lines)) if lines else ""
        except ValidationError as error:
            raise ValidationError({"answer": error}) from None


class SurveyAnswer(models.Model):
    """The columns that its kind of question does not use are empty."""

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="survey_answers")
    block = models.ForeignKey(Block, models.CASCADE, related_name="+")
    question = models.CharField(max_length=50)  # a question's key
    statement = models.CharField(max_length=MAX_LENGTH, blank=True)  # a statement's key
    value = models.PositiveSmallIntegerField(null=True)  # of a slider
    text = models.TextField(blank=True)
    number = models.FloatField(null=True)
    choice = models.TextField(blank=True)  # keys, with spaces
    choice_number = models.PositiveSmallIntegerField(null=True)  # in the design's order, from 1
    declined = models.BooleanField(default=False)
    correct = models.BooleanField(null=True)
    order_shown = models.TextField(blank=True)  # keys, with spaces

    class Meta:
        app_label = "experiments"
        unique_together = [("participant", "block", "question", "statement")]

    def __str__(self) -> str:
        return self.question
