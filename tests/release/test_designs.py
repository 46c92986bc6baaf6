import pytest
import yaml

from experiments.design import presets
from experiments.design.files import describe, import_design, write_design
from experiments.design.format1 import flatten
from groundwork.languages.formats import without_plurals
from tests.release.comparing import FROZEN, comparable_design, losses
from tests.support.blocks import study_from


@pytest.mark.parametrize("path", sorted(FROZEN.glob("designs/*.yaml")), ids=lambda path: path.stem)
def test_a_released_design_file_gives_the_same_design(path, researcher):
    with path.open("rb") as file:
        study = import_design(file, path.name, owner=researcher)
    released = yaml.safe_load(path.read_text())
    written = write_design(study)
    design = yaml.safe_load(written)
    today = design | flatten(design, study.kind) | {"kind": study.kind, "firstplay_design": 1}
    today["stimuli"] = design["blocks"][1].get("stimuli")
    assert list(losses(comparable_design(released), comparable_design(today))) == []
    again = study_from(written)
    assert write_design(again) == written.replace(f"slug: {study.slug}", f"slug: {again.slug}")


@pytest.mark.parametrize("name", ["rating-open", "play-connect", "watch-open"])
def test_a_preset_instructs_people_as_the_release_did(name, prepared):
    released = yaml.safe_load((FROZEN / f"designs/{name}.yaml").read_text())
    preset = getattr(presets, f"{released['kind']}_study")("both", title="Pilot", slug="pilot")
    texts = flatten(describe(preset), preset.kind)["texts"]
    sentences = f"{texts.get('time.least')} {texts.get('aid.scratchpad')}"
    texts = {k: v.replace("{time_to_think} {board_to_use}", sentences) for k, v in texts.items()}
    of_the_task = ("instructions", "think", "create", "partner.waiting", "survey", "debrief")
    expected = {key: text for key, text in released["texts"].items() if key.startswith(of_the_task)}
    assert {key: without_plurals(texts[key]) for key in expected} == expected
