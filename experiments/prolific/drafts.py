"""Making, updating and unlinking a study's draft on Prolific."""

import re
from contextlib import suppress
from typing import Any

from experiments.blocks.task import Json
from experiments.models import Exit, ExitReason, Identity, Listing, Study
from experiments.prolific import answers, listings
from experiments.prolific.asking import asking
from experiments.prolific.client import NotDone, NotFound, Prolific, ProlificError
from experiments.prolific.tokens import prolific_for, prolific_of
from experiments.recruiting.ledger import minor_units
from experiments.recruiting.recruiters import PROLIFIC
from experiments.researchers import history
from groundwork.errors import Refused

_BLOCKLIST = "previous_studies_blocklist"
APPROVE = "AUTOMATICALLY_APPROVE"
_CODE_TYPES: dict[str, str] = {
    ExitReason.COMPLETED: "COMPLETED",
    ExitReason.NO_CONSENT: "NO_CONSENT",
}


def projects_of(prolific: Prolific) -> list[tuple[str, str]]:
    """As choices, whose value is the workspace's id and the project's."""
    return [
        (f"{workspace['id']} {project['id']}", f"{workspace['title']}: {project['title']}")
        for workspace in prolific.each("workspaces/", answers.Titled)
        for project in prolific.each(f"workspaces/{workspace['id']}/projects/", answers.Titled)
    ]


def make_draft(user: Any, study: Study, link: str, *, project: str, **chosen: Any) -> None:
    prolific = prolific_for(user)
    workspace_id, project_id = project.split()
    listings.balance_in(prolific, workspace_id, study)
    body = _describe(study, link, [], **chosen) | {"project": project_id}
    with asking(user, study, "make a draft"):
        made = prolific.post("studies/", answers.Study, body)
    ours = {"prolific_id": made["id"], "workspace_id": workspace_id, "user": user}
    _, is_new = Listing.objects.get_or_create(
        study=study, defaults=ours | listings.columns_of(made)
    )
    if not is_new:  # a second press was quicker
        with suppress(ProlificError), asking(user, study, "delete a second draft"):
            prolific.send("DELETE", f"studies/{made['id']}/")
    listings.check_soon(study)


def update_draft(user: Any, listing: Listing, link: str, **chosen: Any) -> None:
    """Prescreeners that were added on Prolific stay."""
    prolific = prolific_for(user)
    filters = listings.fetch(prolific, listing)["filters"] or []
    if not listing.is_draft:
        raise Refused("The study is published, so only its places can change.")
    body = _describe(listing.study, link, filters, **chosen)
    with asking(user, listing.study, "update the draft"):
        listings.store(listing, prolific.patch(listings.path_of(listing), answers.Study, body))


def _describe(
    study: Study,
    link: str,
    filters: list[Json],
    *,
    description: str,
    places: int,
    devices: list[str],
    approves_by_itself: bool,
) -> Json:
    if not study.reward:
        raise Refused("The reward is 0. Enter it under Settings.")
    exits = list(study.exits.all())
    codes = {way_out.code for way_out in exits} - {""}
    if len(codes) < len(exits):
        raise Refused("Prolific needs a different code for each exit. See Recruit.")
    return {
        "name": study.title,
        "internal_name": study.slug,
        "description": description,
        "external_study_url": link,
        "prolific_id_option": "url_parameters",
        "total_available_places": places,
        "estimated_completion_time": study.expected_minutes,
        "reward": minor_units(study.reward),
        "device_compatibility": devices,
        "completion_codes": [_code_of(way_out, approves_by_itself) for way_out in exits],
        "filters": _with_the_blocklist(study, filters),
    }


def _code_of(way_out: Exit, approves_by_itself: bool) -> Json:
    if way_out.earns_reward:
        action = {"action": APPROVE if approves_by_itself else "MANUALLY_REVIEW"}
    else:
        action = {"action": listings.REQUEST_RETURN, "return_reason": return_reason(way_out)}
    code_type = _CODE_TYPES.get(way_out.reason, "OTHER")
    return {"code": way_out.code, "code_type": code_type, "actions": [action]}


def return_reason(way_out: Exit | None) -> str:
    """Prolific shows it to the participant."""
    why = f" ({str(way_out).lower()})" if way_out else ""
    return f"The study was not completed{why}."


def barred_on_prolific(study: Study) -> list[str]:
    """Prolific's ids of the barred studies. Those that were run by hand are known from links."""
    barred = study.bars.filter(recruiter=PROLIFIC.key)
    listed = Listing.objects.filter(study__in=barred).exclude(status=Listing.Status.DRAFT)
    by_hand = Identity.objects.filter(study__in=barred.exclude(listing__in=listed))
    in_links = by_hand.values_list("recruiter_study_id", flat=True).distinct()
    well_formed = {each for each in in_links if re.search(PROLIFIC.id_shape, each)}
    return sorted({*listed.values_list("prolific_id", flat=True), *well_formed})


def _blocked_in(filters: list[Json]) -> set[str]:
    blocklists = [each for each in filters if each.get("filter_id") == _BLOCKLIST]
    return {str(value) for each in blocklists for value in each.get("selected_values") or []}


def _with_the_blocklist(study: Study, filters: list[Json]) -> list[Json]:
    others = [each for each in filters if each.get("filter_id") != _BLOCKLIST]
    blocked = sorted({*barred_on_prolific(study), *_blocked_in(filters)})
    return [*others, {"filter_id": _BLOCKLIST, "selected_values": blocked}] if blocked else others


def unlink(user: Any, listing: Listing) -> None:
    """Only a draft, or one that Prolific has deleted. It may just have been published there."""
    try:
        prolific = prolific_of(listing)
    except NotDone:
        prolific = prolific_for(user)
    with suppress(NotFound):
        listings.fetch(prolific, listing)
    if not listing.is_draft:
        listings.check_soon(listing.study)
        raise Refused("The study is published, so it stays linked.")
    listing.delete()
    history.record(user, listing.study, "Unlinked the draft on Prolific.")


def differences_in_the_advert(found: Json, study: Study) -> list[str]:
    """Between a draft and the study. After publishing, these harm nobody who is taking part."""
    differences = []
    if found["name"] != study.title:
        differences.append("The title differs on Prolific.")
    if found["estimated_completion_time"] != study.expected_minutes:
        differences.append("The minutes differ on Prolific.")
    if not _blocked_in(found["filters"] or []).issuperset(barred_on_prolific(study)):
        differences.append("A barred study is missing from Prolific's blocklist.")
    return differences
