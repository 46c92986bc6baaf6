"""Keeping a listing as Prolific has it, and comparing it with the study here."""

from django.utils import timezone

from experiments.blocks.task import Json
from experiments.models import Listing, Study
from experiments.models.money import money
from experiments.prolific import answers
from experiments.prolific.client import Prolific
from experiments.recruiting.ledger import minor_units
from groundwork.errors import Refused

REQUEST_RETURN = "REQUEST_RETURN"


def listing_of(study: Study) -> Listing | None:
    return Listing.objects.filter(study=study).first()


def path_of(listing: Listing) -> str:
    return f"studies/{listing.prolific_id}/"


def fetch(prolific: Prolific, listing: Listing) -> Json:
    """Prolific's study, with which the listing is brought up to date."""
    found = prolific.get(path_of(listing), answers.Study)
    store(listing, found)
    return found


def store(listing: Listing, found: Json) -> None:
    columns = columns_of(found)
    if any(getattr(listing, name) != value for name, value in columns.items()):
        Listing.objects.filter(pk=listing.pk).update(**columns)
        vars(listing).update(columns)


def columns_of(found: Json) -> Json:
    asks_for_return = {
        code["code"]: any(each["action"] == REQUEST_RETURN for each in code["actions"])
        for code in found["completion_codes"]
        if code["code"]
    }
    return {
        "status": found["status"],
        "places": found["total_available_places"],
        "reward": round(found["reward"]),
        "link": found["external_study_url"],
        "asks_for_return": asks_for_return,
    }


def check_soon(study: Study) -> None:
    Listing.objects.filter(study=study).update(next_check_at=timezone.now())


def balance_in(prolific: Prolific, workspace_id: str, study: Study) -> int | None:
    """Prolific reads every amount in its workspace's currency, so that must be the study's."""
    balance = prolific.get(f"workspaces/{workspace_id}/balance/", answers.Balance)
    if balance["currency_code"] != study.currency:
        raise Refused(
            f"This study pays in {study.currency}, but the workspace on Prolific in "
            f"{balance['currency_code'] or 'no currency yet'}."
        )
    available = balance["available_balance"]
    return None if available is None else round(available)


def differences(listing: Listing, link: str) -> list[str]:
    """Where Prolific would pay or send people otherwise than this study expects."""
    study = listing.study
    found = []
    if listing.link != link:
        found.append(f"Prolific sends people to {listing.link}, but the link here is {link}.")
    reward = minor_units(study.reward)
    if listing.reward != reward:
        found.append(
            f"The reward is {money(listing.reward, study.currency)} on Prolific, "
            f"but {money(reward, study.currency)} here."
        )
    for way_out in study.exits.all():
        if way_out.code not in listing.asks_for_return:
            found.append(f"Prolific lacks the code of the exit “{way_out}”.")
        elif listing.asks_for_return[way_out.code] == way_out.earns_reward:
            found.append(f"The exit “{way_out}” earns the reward on only one side.")
    return found
