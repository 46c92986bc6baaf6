"""Each study becomes a quiz, its task, perhaps an invention, and a survey."""

from collections import defaultdict
from decimal import Decimal
from typing import Any

from django.db import migrations

Blocks = dict[str, Any]  # of one study, by key and in order

_SETTINGS = {
    "rating": "games_per_person think_seconds practice_side",
    "play": "read_seconds review_seconds win_bonus offer_cooldown_seconds lobby_seconds lobby_pay "
    "grace_seconds silence_seconds answer_seconds patience_seconds opponents opponent_agent "
    "model_move_seconds",
    "watch": "read_seconds move_seconds clicks suggest_seconds people_only self_play_agent "
    "matches_per_game fewest_moves sample_seed",
}
# What the keys of the study's own texts begin with.
_STUDY_TEXTS = (
    *("consent", "debrief", "return.", "pause.", "instructions.title", "win.", "draw.", "fun."),
    *("slider.", "survey.optional", "board.", "exit.", "withdraw.", "page."),
)
_MINUTES = {"quiz": 1, "invent": 2, "survey": 2}  # for the progress line; the main block has 20


def convert_studies(apps: Any, schema_editor: Any) -> None:
    for study in apps.get_model("experiments", "Study").objects.all():
        blocks = _add_blocks(study)
        _share_out_texts(study, blocks)
        _attach_rows(apps, study, blocks)
        _add_passages(apps, study, blocks)
        _seat_players(apps, study)
    apps.get_model("play", "Player").objects.filter(due="survey").update(due="cut_short")


def _add_blocks(study: Any) -> Blocks:
    subclass = getattr(study, f"{study.kind}study")
    settings = {"ask": study.condition or "both", "target": study.target, "instructions": True}
    for name in _SETTINGS[study.kind].split():
        value = getattr(subclass, name)
        settings[name] = f"{value:.2f}" if isinstance(value, Decimal) else value
    if study.kind == "play":
        settings["if_cut_short"] = "exit"
    blocks: Blocks = {}

    def add(key: str, task: str, **fields: Any) -> Any:
        blocks[key] = study.blocks.create(key=key, task=task, order=len(blocks) + 1, **fields)
        return blocks[key]

    add("quiz", "quiz", settings={"quiz_attempts": study.quiz_attempts, "with_instructions": True})
    main = add(
        study.kind, study.kind, settings=settings, source_id=getattr(subclass, "source_id", None)
    )
    main.games.set(study.games.all())
    main.anchors.set(study.anchors.all())
    if study.kind == "rating":
        settings = {
            "create_seconds": subclass.create_seconds,
            "practice_side": subclass.practice_side,
        }
        add("invent", "invent", settings=settings, skip=not subclass.create_game)
    add("survey", "questionnaire", settings={"after_early_end": True})
    return blocks


def _share_out_texts(study: Any, blocks: Blocks) -> None:
    texts = study.texts
    study.texts = {}
    for key, text in texts.items():
        topic = key.partition(".")[0]
        if key.startswith(_STUDY_TEXTS):
            owners = [study]
        elif topic in ("quiz", "survey"):
            owners = [blocks[topic]]
        elif topic == "create":
            owners = [blocks["invent"]]
        elif topic == "scratchpad":
            owners = [blocks["rating"], blocks["invent"]]
        else:
            owners = [blocks[study.kind]]
        for owner in owners:
            owner.texts[key] = text
    for owner in (study, *blocks.values()):
        owner.save(update_fields=["texts"])


def _attach_rows(apps: Any, study: Any, blocks: Blocks) -> None:
    def rows_of_people(app: str, model: str) -> Any:
        return apps.get_model(app, model).objects.filter(participant__study=study)

    main = blocks[study.kind]
    study.quiz_items.update(block=blocks["quiz"])
    study.questions.update(block=blocks["survey"])
    rows_of_people("experiments", "SurveyAnswer").update(block=blocks["survey"])
    for rows in (study.sets, study.pairs, study.stimuli, rows_of_people("play", "Player")):
        rows.update(block=main)
    trials = rows_of_people("experiments", "Trial")
    inventions = rows_of_people("rating", "CreatedGame")
    trials.update(block=main)
    inventions.update(block=blocks.get("invent"))
    for condition in ("outcome", "fun"):
        for rows in (trials, inventions):
            rows.filter(participant__condition=condition).update(condition=condition)
    steps = rows_of_people("experiments", "Step")
    steps.exclude(name="debrief").update(block=main)
    steps.filter(name="quiz").update(block=blocks["quiz"])
    steps.filter(name__in=["create", "rate_own"]).update(block=blocks.get("invent"))
    steps.filter(name="survey").update(block=blocks["survey"])
    self_play = study.jobs.filter(kind="watch_self_play")
    for chunk in apps.get_model("modeling", "Chunk").objects.filter(job__in=self_play):
        del chunk.arguments["study_id"]
        chunk.arguments["block_id"] = main.pk
        chunk.save(update_fields=["arguments"])


def _add_passages(apps: Any, study: Any, blocks: Blocks) -> None:
    """Steps were all laid out at consent. Those of later blocks now come when they are reached."""
    passage = apps.get_model("experiments", "Passage")
    steps = apps.get_model("experiments", "Step").objects.filter(participant__study=study)
    begun = defaultdict(list)
    fields = ("participant", "name", "block__key")
    for person_id, name, key in (
        steps.exclude(started_at=None).order_by("number").values_list(*fields)
    ):
        begun[person_id].append("quiz" if name == "instructions" else key)
    with_steps_ahead = set(steps.filter(started_at=None).values_list("participant", flat=True))
    passages = []
    for person in study.participants.filter(erased_at=None).defer("consent_text"):
        if not person.started_at:  # imported
            passages.append(
                passage(participant=person, block=blocks[study.kind], number=1, state="finished")
            )
            continue
        reached = begun[person.pk]
        # A preview may be in an invention that was switched off afterwards.
        route = [key for key, block in blocks.items() if not block.skip or key in reached]
        early_end = person.earned_exit or ("no_partner" if person.exit == "no_partner" else "")
        for number, key in enumerate(route, 1):
            passages.append(
                passage(
                    participant=person,
                    block=blocks[key],
                    number=number,
                    minutes=_MINUTES.get(key, 20),
                    state=_state_of(key, route, reached),
                    cut_short=early_end if key == study.kind else "",
                )
            )
        if person.pk in with_steps_ahead:
            _drop_steps_ahead(steps.filter(participant=person), reached[-1])
    passage.objects.bulk_create(passages, batch_size=500)


def _drop_steps_ahead(steps: Any, current: str | None) -> None:
    ahead = steps.filter(started_at=None)
    ahead.exclude(block__key=current).delete()
    # Before a pair had formed, the steps of its matches only served the progress line.
    ahead.filter(block__key="play", trial=None).exclude(name="cut_short").delete()


def _state_of(key: str, route: list[str], reached: list[str | None]) -> str:
    """`reached` has the block of each step that has begun. The debrief's is None."""
    current = reached[-1]
    if key == current:
        return "current"
    if current and route.index(key) > route.index(current):
        return "waiting"
    return "finished" if key in reached else "skipped"


def _seat_players(apps: Any, study: Any) -> None:
    """A trial found its match by its game: the last one, if a pair that never met had it too."""
    seats = {}
    matches = apps.get_model("play", "Match").objects.filter(pair__study=study).order_by("pk")
    fields = ("pk", "game", "first__participant", "second__participant")
    for match_id, game_id, first_id, second_id in matches.values_list(*fields):
        seats[first_id, game_id] = {"match_id": match_id, "seat": 1}
        seats[second_id, game_id] = {"match_id": match_id, "seat": 2}
    seating = apps.get_model("play", "Seating")
    trials = apps.get_model("experiments", "Trial").objects.filter(participant__study=study)
    seatings = [
        seating(trial_id=trial_id, **seats[person_id, game_id])
        for trial_id, person_id, game_id in trials.values_list("pk", "participant", "game")
        if (person_id, game_id) in seats
    ]
    seating.objects.bulk_create(seatings, batch_size=500)


def move_rights_and_history(apps: Any, schema_editor: Any) -> None:
    """A right on a subclass becomes the right on that kind of study. All three give it for any."""
    types = apps.get_model("contenttypes", "ContentType").objects
    rights = apps.get_model("auth", "Permission").objects
    subclasses = types.filter(
        app_label__in=_SETTINGS, model__in=[f"{kind}study" for kind in _SETTINGS]
    )
    if not subclasses.exists():  # a new installation
        return
    of_studies = types.get(app_label="experiments", model="study")
    apps.get_model("admin", "LogEntry").objects.filter(content_type__in=subclasses).update(
        content_type=of_studies
    )
    for verb in ("add", "change", "delete", "view"):
        by_kind = [f"{verb}_{kind}_study" for kind in _SETTINGS]
        for kind, codename in zip(_SETTINGS, by_kind, strict=True):
            rights.filter(content_type__in=subclasses, codename=f"{verb}_{kind}study").update(
                content_type=of_studies, codename=codename, name=f"Can {verb} {kind} studies only"
            )
        general = rights.get(content_type=of_studies, codename=f"{verb}_study")
        for holders in (general.group_set, general.user_set):
            holders.clear()  # it allowed nothing, and must not now allow everything
        for model, field in (("Group", "permissions"), ("User", "user_permissions")):
            holders = apps.get_model("auth", model).objects
            for codename in by_kind:
                holders = holders.filter(**{f"{field}__codename": codename})
            for holder in holders:
                getattr(holder, field).add(general)
    subclasses.delete()


class Migration(migrations.Migration):
    dependencies = [
        ("experiments", "0008_blocks"),
        ("rating", "0002_blocks"),
        ("play", "0005_blocks"),
        ("watch", "0004_blocks"),
        ("admin", "0003_logentry_add_action_flag_choices"),
        ("auth", "0012_alter_user_first_name_max_length"),
        ("contenttypes", "0002_remove_content_type_name"),
    ]

    operations = [
        migrations.RunPython(convert_studies),
        migrations.RunPython(move_rights_and_history),
    ]
