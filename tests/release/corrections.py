"""Released results that were wrong. Each function puts one right in a released export."""


def correct(export):
    """`export` maps each file's name to its content, and is changed in place."""
    blank_the_ledger_times_of_the_erased(export)
    end_the_status_of_whoever_left_before_the_survey(export)


def blank_the_ledger_times_of_the_erased(export):
    """They gave the moment of completion, which the recruiter's records could be matched to."""
    erased = {row["participant"] for row in export["participants.csv"]["rows"] if row["erased_at"]}
    for row in export["ledger.csv"]["rows"]:
        if row["participant"] in erased:
            row["created_at"] = ""


def end_the_status_of_whoever_left_before_the_survey(export):
    """They had judged every game and then closed the tab, and stayed in progress for ever."""
    for name in ("participants.csv", "judgements.csv", "created_games.csv"):
        for row in export.get(name, {}).get("rows", ()):
            if row["participant"] == "p-3b630d250e50" and "status" in row:
                row["status"] = "dropped_out"
