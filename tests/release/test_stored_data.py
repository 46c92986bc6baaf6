"""The released database and backup, on SQLite and on PostgreSQL."""

import json
import lzma

import psycopg
import pytest

from tests.release.comparing import (
    FROZEN,
    comparable_design,
    frozen_json,
    keyed,
    losses,
    read_file,
)
from tests.release.corrections import correct
from tests.support.installation import Installation

LAB = frozen_json("lab.json")
# Whoever was under way completes, except for these. A preview is never paired with a person.
OTHER_EXITS = {"play-prolific: in the lobby": "no_partner", "play-prolific: preview": "no_partner"}
CUT_SHORT = {"stopped": "technical_fault", "one withdrew": "partner_left"}
REWARDS = {"rating-prolific": [450], "rating-open": [200], "watch-other": [300]}
REWARDS |= {"play-prolific": [525], "play-connect": [525], "rating-sona": [], "watch-open": []}


@pytest.mark.slow
@pytest.mark.parametrize("database", ["sqlite", "postgres"])
@pytest.mark.parametrize("source", ["database", "backup"])
def test_it_opens_whole_and_people_can_finish(
    source, database, tmp_path, released_exports, request
):
    env = {"FIRSTPLAY_SECRET_KEY": LAB["secret_key"], "FIRSTPLAY_LOG_LEVEL": "WARNING"}
    if database == "postgres":
        env["DATABASE_URL"] = request.getfixturevalue("postgres_url")
    installation = Installation(tmp_path, **env)
    arguments = ["-m", "tests.release.upgrading"]
    if source == "backup":
        arguments.append(FROZEN / "backup.zip")
    elif database == "sqlite":
        (tmp_path / "firstplay.sqlite3").write_bytes(unpacked("sqlite.db.xz"))
    else:
        with psycopg.connect(env["DATABASE_URL"]) as server:
            server.execute(unpacked("postgres.sql.xz"))
    installation.run(*arguments, program="python")
    found = json.loads((tmp_path / "found.json").read_text())

    replies = frozen_json("api.json")
    # The launch check's advice may grow and be reworded.
    advice = {path: reply.pop("missing") for path, reply in replies.items() if "missing" in reply}
    lost = list(losses(replies, found["api"], "api"))
    for folder in released_exports.iterdir():
        lost += losses_of_export(folder, tmp_path / "exports" / folder.name)
    seen = {label: person["sees"] for label, person in LAB["people"].items()}
    lost += losses(seen, found["sees"], "pages")
    assert not lost, "\n".join(lost)
    assert found["due"] == LAB["due"]
    refused = {path: status for path, status in found["pages"].items() if status != 200}
    assert refused == {"/admin/studies/rating-open/": 404}, "It is not the second researcher's"
    assert found["erased"]["exit"]["reason"] == "barred"
    if source == "database":
        assert found["exits"] == {label: expected_exit(label) for label in LAB["people"]}
        assert found["rewards"] == {label: expected_rewards(label) for label in LAB["people"]}
    for path, released in advice.items():
        today = found["api"][path]["missing"]
        assert warns_of_the_sample(today) == warns_of_the_sample(released), path


def warns_of_the_sample(advice):
    return any("consent form is still the sample" in line for line in advice)


def unpacked(name):
    return lzma.decompress((FROZEN / name).read_bytes())


def expected_exit(label):
    if reason := LAB["people"][label]["sees"].get("reason"):
        return reason
    for pair, reason in CUT_SHORT.items():
        if pair in label:
            return reason
    return OTHER_EXITS.get(label, "completed")


def expected_rewards(label):
    earns = expected_exit(label) == "completed" and "preview" not in label
    return REWARDS[LAB["people"][label]["study"]] if earns else []


def losses_of_export(released_folder, todays_folder):
    released = read_export(released_folder)
    today = read_export(todays_folder)
    correct(released)
    for name in released.keys() & today.keys():
        if name.endswith(".csv"):  # new columns may come between the released ones
            columns = released[name]["columns"]
            today[name]["columns"] = [
                column for column in today[name]["columns"] if column in columns
            ]
    return losses(released, today, released_folder.name)


def read_export(folder):
    """Each file's content, less what may change: descriptions, versions, sizes and checksums."""
    export = {path.name: read_file(path) for path in folder.iterdir()}
    export["study.json"] = comparable_design(export["study.json"])
    codebook = export["codebook.csv"]
    entries = keyed(codebook["rows"], "file", "column")
    codebook["rows"] = {name: entry["type"] for name, entry in entries.items()}
    manifest = export["manifest.json"]
    manifest["firstplay"] = bool(manifest["firstplay"])
    manifest["files"] = {name: dict.fromkeys(entry) for name, entry in manifest["files"].items()}
    package = export["datapackage.json"]
    package["resources"] = keyed(package["resources"], "name")
    for resource in package["resources"].values():
        resource.update(description=None, bytes=None, hash=None)
        schema = resource["schema"]
        schema["fields"] = {field["name"]: field["type"] for field in schema["fields"]}
        schema["foreignKeys"] = {str(key["fields"]): key for key in schema.get("foreignKeys", ())}
    return export
