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
    for name in ("report.html", "figures/payoff-games.svg", "notes.txt"):
        (tmp_path / name).write_text("earlier")
    call_command("analyze", study.slug, "--agent=random", "--out", tmp_path)
    replaced = f"Replaced what was in {tmp_path} before: figures/payoff-games.svg, report.html."
    assert capsys.readouterr().err.splitlines() == [replaced]
