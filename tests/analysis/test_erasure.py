import re
import zipfile

import pytest
from django.apps import apps
from django.utils import timezone

from analysis.export.archives import make_export, queue_export
from analysis.models import Export, Report
from experiments.models import Participant
from experiments.recruiting.erasure import erase
from experiments.recruiting.payments import bonus_list
from firstplay.backup import write_backup
from tests.support.fieldwork import ids, on_prolific
from tests.support.mixed import open_design, pair_after_rating, play_out, rate
from tests.support.people import Person
from tests.support.players import Rival, begin, pair_up, play, tick

TIME = re.compile(r'"\d{4}-\d\d-\d\d[T ][^"]*"')


def without_times(rows):
    return TIME.sub("null", rows)


OF_THE_SERVER = {"play_heartbeat.jsonl", "experiments_outage.jsonl"}  # when it was running


def tables_with_a_time_in(minute, folder):
    write_backup(folder / "all.zip")
    with zipfile.ZipFile(folder / "all.zip") as archive:
        times = {name: TIME.findall(archive.read(name).decode()) for name in archive.namelist()}
    assert any(times.values())
    return {name for name in times if any(time[12:18] == minute for time in times[name])}


def models_that_refer_to(participant):
    return {
        model.__name__
        for model in apps.get_models()
        for field in model._meta.fields
        if field.related_model is Participant and model.objects.filter(**{field.name: participant})
    }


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
    assert tables_with_a_time_in(minute, tmp_path) <= OF_THE_SERVER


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


def in_the_first_block(study):
    return [Rival(study).join().go_to("rate") for _ in range(2)]


def in_the_lobby(study):
    return [Rival(study).join().go_to("lobby"), Rival(study).join()]


def before_the_first_match(study):
    return pair_after_rating(study)


def in_a_match(study):
    match, *people = begin(pair_after_rating(study))
    play(match, people, [0, 1])
    return people


def while_watching(study):
    people = play_out(pair_after_rating(study))
    people[0].go_to("suggest").submit()
    return people


def in_the_last_block(study):
    people = play_out(pair_after_rating(study))
    rate(people[0]).go_to("rate").submit()
    return people


def at_the_end(study):
    return [person.finish() for person in play_out(pair_after_rating(study))]


POINTS = [
    *(in_the_first_block, in_the_lobby, before_the_first_match, in_a_match),
    *(while_watching, in_the_last_block, at_the_end),
]


@pytest.mark.parametrize("arrive", POINTS)
def test_erasure_in_any_block_keeps_what_the_partner_did(researcher, run_jobs, exported, arrive):
    study = open_design(researcher, run_jobs)
    leaving, partner = arrive(study)
    erased = leaving.row
    judged = exported(study, "judgements")
    moves = exported(study, "moves")
    erase(erased)

    assert models_that_refer_to(erased) <= {"Player", "LedgerEntry"}
    still_judged = exported(study, "judgements")
    assert len(still_judged) == (judged.participant == partner.row.pseudonym).sum()
    assert erased.pseudonym not in set(still_judged.participant)
    assert list(exported(study, "moves").cell) == list(moves.cell)
    assert set(exported(study, "matches").excluded) <= {"erased"}

    tick(partner)
    if partner.row.trials.filter(block__key="matches").exists():
        assert partner.finish().row.exit == "completed"
    else:
        assert partner.go_to("lobby").step["name"] == "lobby"


@pytest.mark.parametrize("arrive", POINTS)
def test_erasure_in_any_block_forgets_the_times(researcher, run_jobs, clock, tmp_path, arrive):
    study = open_design(researcher, run_jobs)
    clock.advance(3600)
    minute = f"{timezone.now():%H:%M}:"
    rows = [person.row for person in arrive(study)]
    clock.advance(120)
    for row in rows:
        erase(row)
    clock.advance(600)
    tick()
    assert tables_with_a_time_in(minute, tmp_path) <= OF_THE_SERVER
    assert not study.pairs.exclude(ended_at=None).exists()
