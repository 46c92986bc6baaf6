"""The check before launch. Only a study's `problems` stop it from opening."""

from collections import defaultdict
from collections.abc import Iterator

from django.conf import settings

from experiments.blocks.checks import naming, problems_of, warnings_in
from experiments.blocks.factors import versions_of
from experiments.blocks.registry import tasks_of
from experiments.blocks.texts import all_texts
from experiments.design import stock
from experiments.design.contrasts import problems_of_the_plan
from experiments.design.plans import unknown_in_the_plan
from experiments.design.translating import some_of, warnings_about_language
from experiments.models import Exit, Listing, RuleText, Study
from experiments.participation.places import fills_by_arm, places_in
from experiments.predictions.stored import stored_predictions
from experiments.recruiting.recruiters import OPEN, PROLIFIC, recruiter_of
from games.codes import abridged
from groundwork.languages.catalogues import translate
from groundwork.languages.formats import placeholders_in, without_plurals

_PROLIFICS_LEAST_AN_HOUR = {"GBP": 6, "USD": 8}


def missing_for_launch(study: Study) -> list[str]:
    warnings = [line for task in tasks_of(study) for line in naming(task.block, warnings_in(task))]
    return [
        *problems_of(study),
        *problems_of_the_plan(study),
        *unknown_in_the_plan(study),
        *_gaps(study),
        *warnings_about_language(study),
        *_gaps_in_exits(study),
        *(_against_prolifics_rules(study) if recruiter_of(study) == PROLIFIC else []),
        *_over_the_cap(study),
        *_placeholders_from_other_arms(study),
        *warnings,
    ]


def notes_for_launch(study: Study) -> list[str]:
    notes = [line for task in tasks_of(study) for line in naming(task.block, task.notes())]
    return notes + warnings_about_rewording(study)


def warnings_about_rewording(study: Study) -> list[str]:
    codes = [abridged(code) for code in study.rule_texts.values_list("game__code", flat=True)]
    return [f"Reworded rules: {some_of(codes)}. {RuleText.WARNING}"] if codes else []


def _over_the_cap(study: Study) -> Iterator[str]:
    best_exit = max(way_out.amount for way_out in study.exits.all())
    most = best_exit
    for task in tasks_of(study):
        most += max((version.most_earned() for version in versions_of(task.block)), default=0)
    if most > study.bonus_cap:
        yield f"A person can earn {most:.2f}, which is over the cap per person."


def _placeholders_from_other_arms(study: Study) -> Iterator[str]:
    """Only a block's own texts are filled in with its arm's values."""
    tasks = tasks_of(study)
    varying = set()
    for task in tasks:
        for version in versions_of(task.block):
            values = version.placeholders().items()
            varying |= {name for name, value in values if value != task.placeholders().get(name)}
    texts: dict[str, tuple[list[str], dict[str, object]]] = {}
    texts["the study's texts"] = (list(study.texts.values()), {})
    for task in tasks:
        written = [*task.block.texts.values(), *map(str, task.block.settings.values())]
        texts[f"block “{task.block}”"] = (written, task.placeholders())
    for place, (written, own_values) in texts.items():
        for name in sorted(varying - own_values.keys()):
            if any(name in placeholders_in(text) for text in written):
                yield (
                    f"{{{name}}} differs between arms, but in {place} everybody sees one value. "
                    "Give each level its own text."
                )


def _gaps(study: Study) -> Iterator[str]:
    recruiter = recruiter_of(study)
    if not study.contact:
        yield "The consent form has no contact. Add one under Settings."
    if _has_the_sample_consent(study):
        yield "The consent form is still the sample. Put your approved one under Texts."
    if recruiter.has_codes and not study.reward:
        yield "The reward is 0. Enter what the recruiter pays under Settings."
    if recruiter != OPEN and not settings.HTTPS:
        yield "The server has no public HTTPS address: FIRSTPLAY_URL is not set to one."
    main_tasks = [task for task in tasks_of(study) if task.is_main]
    if not places_in(study):
        yield "Nothing limits the number of people. Enter one under Settings."
    elif not fills_by_arm(study) and not main_tasks[-1].target():
        yield (
            f"People count towards the targets before they reach block “{main_tasks[-1].block}”, "
            "so dropouts could leave it short. Enter a number of people under Settings."
        )
    lacking = len(study.all_games) - len(stored_predictions(study))
    if lacking and study.status == Study.Status.DRAFT:
        yield f"Games without a prediction: {lacking}. Opening the study queues them."
    elif lacking:
        yield f"Games whose prediction is not ready: {lacking}. Nobody has to wait for them."


def _has_the_sample_consent(study: Study) -> bool:
    """A stored study or a design file may hold the sample of the first release."""
    english = stock.texts_of_studies()["consent"]
    first_samples = [
        sample.replace(
            "when you paste text, and whether your browser translates the pages",
            "and when you paste text",
        )
        for sample in english
    ]
    translations = [translate(sample, study.language) for sample in english]
    samples = map(without_plurals, english + first_samples + translations)
    return without_plurals(all_texts(study)["consent"]) in samples


def _gaps_in_exits(study: Study) -> Iterator[str]:
    exits = list(study.exits.all())
    names_by_fault = defaultdict(list)
    for way_out in exits:
        for fault in _faults_of(way_out, exits, study):
            names_by_fault[fault].append(str(way_out))
    for fault, names in names_by_fault.items():
        yield f"{fault}: {', '.join(names)}. See Recruit."


def _faults_of(way_out: Exit, exits: list[Exit], study: Study) -> Iterator[str]:
    recruiter = recruiter_of(study)
    receipt = _receipt(way_out)
    if recruiter.has_codes and not receipt:
        yield "These exits have no code"
    if recruiter != PROLIFIC and way_out.return_url == PROLIFIC.return_url:
        yield "These exits return to Prolific, which is not the recruiter"
    if way_out.earns_reward:
        if recruiter.gives_credit and "{person}" not in way_out.return_url:
            yield "SONA grants no credit unless the return URL holds {person}"
        if 0 < study.reward <= way_out.amount:
            yield "These exits earn the reward, and as much again by batch"
    elif receipt and any(other.earns_reward and _receipt(other) == receipt for other in exits):
        yield "These exits pass for a completion, as they have the code of one"


def _against_prolifics_rules(study: Study) -> Iterator[str]:
    least = _PROLIFICS_LEAST_AN_HOUR.get(study.currency)
    hourly = study.reward * 60 / study.expected_minutes
    if least is None:
        yield (
            f"Prolific pays only in GBP or USD, and would not read a bonus as {study.currency}. "
            f"It asks for at least 6 GBP or 8 USD an hour; the reward comes to {hourly:.2f}."
        )
    elif 0 < hourly < least:
        yield (
            f"The reward comes to {hourly:.2f} {study.currency} an hour, "
            f"and Prolific asks for at least {least}."
        )
    if study.bars.exists() and not Listing.objects.filter(study=study).exists():
        yield (
            "Put the barred studies on Prolific's blocklist too. It asks that earlier "
            "participants are kept out there, and not turned away after they have accepted."
        )


def _receipt(way_out: Exit) -> str:
    """What a participant takes back to the recruiter."""
    return way_out.code or ("" if "{code}" in way_out.return_url else way_out.return_url)
