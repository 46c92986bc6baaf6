import pytest

from experiments.models import Decision, Identity
from experiments.recruiting.erasure import erase
from experiments.researchers.history import history_of, record, without_ids
from tests.support.forms import form_at
from tests.support.people import Person

ID = "5f3a9c0d1e2b4a6978c0d1e2"
EXCLUSIONS = "/admin/studies/pilot/exclusions/"


@pytest.fixture
def person(study):
    row = Person(study).join().row
    ids = {"person_key": ID, "person_id": ID, "submission_id": "bb01"}
    Identity.objects.create(participant=row, study=study, **ids)
    return row


def test_a_decision_by_recruiter_id_keeps_no_id(paymaster, study, person, exported):
    note = f"Mail from {ID.upper()}@example.org on bb01, not on bb012."
    paymaster.post(EXCLUSIONS, {"participant": f" {ID} ", "verdict": "exclude", "note": note})
    kept = f"Mail from {person}@example.org on {person}, not on bb012."
    assert Decision.objects.get(participant=person).note == kept
    assert exported(study, "history").change.item() == f"Decision on {person}: exclude. {kept}"


def test_nor_does_a_change_of_settings(paymaster, study, person):
    paymaster.post(study.settings_url, form_at(paymaster, study.settings_url) | {"contact": ID})
    assert history_of(study).get().change_message == f"contact: from “” to “{person}”."


def test_somebody_who_may_not_see_ids_cannot_look_one_up(client, researcher, study, person):
    client.force_login(researcher)
    refused = client.post(EXCLUSIONS, {"participant": ID, "verdict": "keep", "note": "Sound."})
    assert "nobody of that name" in refused.text
    record(researcher, study, f"Who is {ID}?")
    assert history_of(study).get().change_message == "Who is [recruiter id]?"


def test_a_note_does_not_name_an_erased_person_again(colleague, study, person):
    erase(person)
    record(colleague, study, f"Asked by {ID}.")
    assert history_of(study).get().change_message == "Asked by [recruiter id]."


def test_a_short_id_is_not_mistaken_for_a_number(colleague, study, person):
    Identity.objects.update(person_id="50")
    record(colleague, study, "Adjusted by 0.50.")
    assert history_of(study).get().change_message == "Adjusted by 0.50."


def test_a_note_that_outgrows_its_column_is_refused(paymaster, person):
    form = {"participant": ID, "verdict": "keep", "note": "bb01 " * 99}
    assert "too long" in paymaster.post(EXCLUSIONS, form).context["form"].errors["note"][0]


def test_an_id_inside_a_word_or_a_link_is_replaced_too(study, researcher, person):
    assert ID not in without_ids(researcher, study, f"id_{ID} at ?x%3D{ID}")
