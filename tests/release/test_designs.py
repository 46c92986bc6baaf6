import pytest
import yaml

from experiments.design.files import import_design, write_design
from tests.release.comparing import FROZEN, comparable_design, losses


@pytest.mark.parametrize("path", sorted(FROZEN.glob("designs/*.yaml")), ids=lambda path: path.stem)
def test_a_released_design_file_gives_the_same_design(path, researcher):
    with path.open("rb") as file:
        study = import_design(file, path.name, owner=researcher)
    released = comparable_design(yaml.safe_load(path.read_text()))
    today = comparable_design(yaml.safe_load(write_design(study)))
    assert list(losses(released, today)) == []
