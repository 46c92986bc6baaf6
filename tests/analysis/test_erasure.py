import re
import zipfile

from django.utils import timezone

from analysis.export.archives import make_export, queue_export
from analysis.models import Export, Report
from experiments.recruiting.erasure import erase
from experiments.recruiting.payments import bonus_list
from firstplay.backup import write_backup
from tests.support.fieldwork import ids, on_prolific
from tests.support.people import Person
from tests.support.players import Rival, begin, pair_up, play, tick

TIME = re.compile(r'"\d{4}-\d\d-\d\d[T ][^"]*"')


def without_times(rows):
    return TIME.sub("null", rows)


def test_no_time_of_theirs_stays_in_any_table(make_play, clock, tmp_path):
    """The clock stands still, so every time of their visit falls in one minute."""
    study = on_prolific(make_play(sets=[["3x3, 3"]]))
    clock.advance(3600)
    minute = f"{timezone.now():%H:%M}:"
    people = [Rival(study, **ids(number)).join().go_to("lobby") for number in (1, 2)]
    tick(*people)
    match, first, second = begin(people)
    first.act("offer", match=match.pk, number=1)
    play(match, [first, second], [0, 3, 1, 4, 2])
    rows = [person.finish().row for person in people]
    tick()
    clock.advance(3600)
    for row in rows:
        erase(row)
    write_backup(tmp_path / "all.zip")
    with zipfile.ZipFile(tmp_path / "all.zip") as archive:
        times = {name: TIME.findall(archive.read(name).decode()) for name in archive.namelist()}
    assert any(times.values())
    kept = {name for name in times if any(time[12:18] == minute for time in times[name])}
    assert kept <= {"play_heartbeat.jsonl"}  # the server's, which the next beat replaces


def test_a_partner_can_finish_after_the_times_of_their_match_are_gone(make_play):
    match, erased, partner = begin(pair_up(make_play(anchored=False)))
    erased.act("surrender", match=match.pk)
    erase(erased.row)
    assert partner.live["match"]["result"]["winner"] == 2
    assert partner.finish().row.exit == "completed"


def test_identifiers_answers_and_text_go_and_the_rest_stays(
    fieldwork, paymaster, exported, tmp_path
):
    def stored():
        write_backup(tmp_path / "all.zip")
        with zipfile.ZipFile(tmp_path / "all.zip") as archive:
            return {name: archive.read(name).decode() for name in archive.namelist()}

    people = [
        one.row for one in (fieldwork.rater, fieldwork.watcher, fieldwork.winner, fieldwork.odd)
    ]
    secrets = [own for one in people for own in (one.token, one.identity.submission_id)]
    secrets += [one.identity.person_id for one in people]
    Report.objects.create(study=fieldwork.rating, options={}, archive=b"their answers")
    before = stored()
    assert all(secret in str(before) for secret in secrets)
    for person in people:
        url = f"/admin/studies/{person.study.slug}/data/erase/"
        asked = {"who": person.identity.person_id.upper()}
        assert ("Pay first" in paymaster.post(url, asked).text) == (person in people[::2])
        assert not person.study.participants.get(pk=person.pk).erased_at
        paymaster.post(url, asked | {"confirmed": person.pk})

    after = stored()
    assert [secret for secret in secrets if secret in str(after)] == []
    for table in ("play_move", "play_match", "experiments_ledgerentry", "experiments_payment"):
        assert without_times(after[f"{table}.jsonl"]) == without_times(before[f"{table}.jsonl"])
    assert "typed" in before["django_admin_log.jsonl"]
    assert "typed" not in "".join(exported(fieldwork.rating, "history").change)
    assert not Export.objects.exists()
    assert not Report.objects.exists()
    for table in (
        "judgements",
        "survey_answers",
        "created_games",
        "events",
        "demographics",
        "steps",
    ):
        assert exported(fieldwork.rating, table).empty
    assert (
        exported(fieldwork.rating, "participants")[["decision_note", "started_at"]]
        .isna()
        .all(axis=None)
    )
    assert exported(fieldwork.watch, "suggestions").empty
    assert exported(fieldwork.play, "judgements").participant.tolist() == [
        fieldwork.loser.row.pseudonym
    ]
    assert exported(fieldwork.play, "exclusions").reason.tolist() == ["erased"]
    assert bonus_list(fieldwork.play.batches.get()) == ""
    paymaster.post("/admin/studies/live/pay/batches/1/paid/")
    assert (
        "for 1 participant erased before it was paid"
        in paymaster.get("/admin/studies/live/pay/").text
    )
    assert exported(fieldwork.play, "payments").erased_first.tolist() == [True]


def test_the_erased_are_still_barred_and_their_place_is_free(make_study):
    study, later = (on_prolific(make_study(slug=slug, codes=[], target=1)) for slug in ("a", "b"))
    later.bars.add(study)
    person = Person(study, **ids(1)).join().finish().row
    erase(person), erase(person)
    for own in (study, later):
        assert Person(own, **ids(1)).greeting()["exit"]["reason"] == "barred"
    assert Person(study, **ids(2)).join().step


def test_a_partner_in_mid_match_is_paid_and_goes_on(make_play):
    _, leaving, staying = begin(pair_up(make_play()))
    erase(leaving.row)
    tick(staying)
    assert leaving.client.get(leaving.api).status_code == 404
    assert (staying.finish().row.exit, staying.bonuses) == ("partner_left", [50])


def test_an_export_that_was_being_made_is_not_kept(study, monkeypatch):
    person = Person(study).join().finish().row
    export = queue_export(study, excel=False)
    monkeypatch.setattr("analysis.export.archives.zip_folder", lambda *_: erase(person))
    make_export(export_id=export.pk)
    assert not Export.objects.exists()
