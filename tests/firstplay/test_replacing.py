"""Commands that write into a folder say which of its files they replace."""

from django.core.management import call_command


def test_export_names_what_it_replaces_and_what_is_left_of_another(study, tmp_path, capsys):
    for name in ("judgements.csv", "moves.csv", "notes.txt"):
        (tmp_path / name).write_text("earlier")
    call_command("export", study.slug, out=tmp_path)
    assert capsys.readouterr().err.splitlines() == [
        f"Replaced what was in {tmp_path} before: judgements.csv.",
        f"{tmp_path / 'moves.csv'} was there before, and is no part of this export.",
    ]
    assert (tmp_path / "notes.txt").read_text() == "earlier"


def test_analyze_names_what_it_replaces(study, tmp_path, capsys):
    (tmp_path / "figures").mkdir()
    figures = [f"figures/payoff-{letter}.svg" for letter in "abcdef"]
    for name in ("report.html", *figures, "notes.txt"):
        (tmp_path / name).write_text("earlier")
    call_command("analyze", study.slug, "--agent=random", "--out", tmp_path)
    named = ", ".join(["report.html", *figures[:4]])
    replaced = f"Replaced what was in {tmp_path} before: {named} and 2 more."
    assert capsys.readouterr().err.splitlines() == [replaced]
