import io

import pytest

from analysis.export.archives import queue_export
from experiments.recruiting.demographics import match_demographics, stored_columns
from games import InputError
from tests.support.fieldwork import ids, on_prolific, upload
from tests.support.people import Person
from tests.support.sheets import WAYS, as_csv

PID = {number: ids(number)["PROLIFIC_PID"] for number in range(1, 5)}
HEADER = ["Submission id", "Participant id", "Status", "Completion code", "Age", "Country of birth"]
ROWS = [
    HEADER,
    ["older", PID[1], "RETURNED", "", "CONSENT_REVOKED", "CONSENT_REVOKED"],
    ["sub1", PID[1], "APPROVED", "C0DE", "31", "Côte d'Ivoire"],
    ["sub2", PID[2].upper(), "APPROVED", "C0DE", "DATA_EXPIRED", "Korea, Republic of"],
    ["sub4", PID[4], "TIMED-OUT", "", "22", "Peru"],
]


@pytest.fixture
def people(study):
    on_prolific(study)
    return [Person(study, **ids(number)).join().row for number in (1, 2, 3)]


def match(study, data):
    return match_demographics(study, io.BytesIO(data), "export")


def test_the_export_reads_the_same_however_it_was_saved(study, people):
    for way, save in WAYS.items():
        found = match(study, save(ROWS))
        assert [name.lower() for name in found.columns] == ["status", "age", "country of birth"], (
            way
        )
        assert found.values == {
            people[0].pk: ["APPROVED", "31", "Côte d'Ivoire"],
            people[1].pk: ["APPROVED", "", "Korea, Republic of"],
        }, way
        assert ([id_ for _, id_ in found.strangers], found.absent) == (
            [PID[4]],
            [(people[2].pseudonym, PID[3])],
        ), way


def test_an_ambiguous_file_is_refused_with_the_row_and_the_cause(study, people):
    for data, cause in [
        (as_csv([row[2:] for row in ROWS]), "no header row with a column Participant id"),
        (as_csv([row[1:] for row in ROWS]), "row 3: it has the id of row 2, but another 'Status'"),
        (as_csv([[*row, "PROLIFIC_PID"] for row in ROWS]), "and 'PROLIFIC_PID' mean the same"),
        (as_csv(ROWS)[:-14], "row 5: .*cut off"),
        (as_csv(ROWS).replace(b'"', b""), "row 4: it has more cells"),
    ]:
        with pytest.raises(InputError, match=cause):
            match(study, data)


def test_only_the_picked_columns_are_stored_and_only_after_the_preview(
    study, people, paymaster, exported
):
    url = "/admin/studies/pilot/demographics/"
    for data in (as_csv(ROWS), WAYS["untidy"](ROWS)):
        before = len(exported(study, "demographics"))
        preview = upload(paymaster, url, data)
        confirm = {"previewed": preview.context["sealed"]}
        assert "Tick the columns" in paymaster.post(url, confirm).text
        assert len(exported(study, "demographics")) == before
        paymaster.post(url, confirm | {"columns": ["1"]})
        rows = exported(study, "demographics")[["participant", "name", "value"]]
        assert rows.values.tolist() == [[people[0].pseudonym, "Age", 31]]


def test_a_column_that_holds_ids_is_not_offered_and_one_that_repeats_is(study, people):
    rows = [["Participant id", "URL", "Language", "language"], [PID[1], f"/?id={PID[1]}", "a", "b"]]
    assert match(study, as_csv(rows)).by_column() == [("Language", ["a"]), ("language (2)", ["b"])]


URL = "/admin/studies/pilot/demographics/"


def import_columns(client, rows, *columns):
    sealed = upload(client, URL, as_csv(rows)).context["sealed"]
    return client.post(URL, {"previewed": sealed, "columns": columns}, follow=True)


@pytest.mark.parametrize("ticked", [(), (0,), (1,)])
def test_revoked_consent_clears_every_column_whatever_is_ticked(study, people, paymaster, ticked):
    import_columns(paymaster, ROWS, 0, 1, 2)
    queue_export(study, excel=False)
    assert people[0].demographics.count() == 3
    later = [HEADER[:5], ["sub1", PID[1], "RETURNED", "", "CONSENT_REVOKED"]]
    assert "Cleared 1 person who" in import_columns(paymaster, later, *ticked).text
    assert [person.demographics.count() for person in people] == [0, 2, 0]
    assert not study.exports.exists()


def test_a_column_can_be_removed(study, people, paymaster):
    import_columns(paymaster, ROWS, 0, 1)
    assert (
        "Removed Status for 2 people" in paymaster.post(URL, {"remove": "Status"}, follow=True).text
    )
    assert stored_columns(study) == {"Age": 1}
    assert "Nothing was removed" in paymaster.post(URL, {"remove": "Status"}, follow=True).text


def test_the_pages_say_truly_who_can_read_demographics(study, people, paymaster):
    assert "Every member of this study can read" in import_columns(paymaster, ROWS, 2).text
    study.owner.groups.remove(study.owner.groups.get(name="Recruiter ids"))
    assert "Every member of this study can read" in paymaster.get("/admin/studies/pilot/data/").text
    for url in (
        f"/admin/experiments/participant/{people[1].pk}/change/",
        "/api/v1/studies/pilot/tables/demographics/",
    ):
        assert "Korea" in paymaster.get(url).text
    assert paymaster.post(URL, {"remove": "Country of birth"}).status_code == 403
