"""Text that looks like a formula or like markup, on its way through an export."""

import openpyxl
import pytest

from analysis.export.cells import copying_to, open_workbook
from analysis.export.folder import write_export
from modeling.statistics.data import read_export
from tests.support.designs import rating
from tests.support.people import Person


@pytest.mark.parametrize(
    "text",
    [
        "{=1+1}",
        "https://example.org/",
        "<r>a & b</r>",
        '<r><t>a</t></r></is></c><c r="B2"><f>1+1</f></c><c r="C2" t="inlineStr"><is><r></r>',
    ],
)
def test_a_workbook_has_text_as_it_was_typed(tmp_path, text):
    with open_workbook(tmp_path / "data.xlsx") as workbook:
        list(copying_to(workbook, "answers", ["text"], [[text]]))
    (cell,) = openpyxl.load_workbook(tmp_path / "data.xlsx").active[2]
    assert (cell.value, cell.data_type, cell.hyperlink) == (text, "s", None)


def test_analyses_read_keys_and_answers_without_the_exports_apostrophe(make_blocks, tmp_path):
    levels = {"-5": {}, "-10": {"-before": {"scratchpad": False}}}
    study = make_blocks(rating("-before"), factors={"pace": levels})
    person = Person(study).join().finish().row
    person.demographics.create(name="=Debt", value="-3")
    person.demographics.create(name="Decade", value="'90s")
    write_export(study, tmp_path / "out")
    data = read_export(tmp_path / "out")
    assert list(data.all_judgements.block) == ["-before"]
    assert data.all_judgements.arm.item() in levels
    answers = data.demographics.set_index("name").value.to_dict()
    assert answers == {"=Debt": "-3", "Decade": "'90s"}
