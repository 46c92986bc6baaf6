import pytest
import yaml

from experiments.design.files import import_design, write_design
from experiments.design.format1 import flatten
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
