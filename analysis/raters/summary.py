"""What a stored rater holds, in counts."""

from typing import Any

from django.db.models import Avg, Count

from analysis.models import StoredRater


def by_game(rater: StoredRater) -> Any:
    return (
        rater.samples.values("game")
        .annotate(payoffs=Count("payoff"), mean_payoff=Avg("payoff"))
        .annotate(funs=Count("fun"), mean_fun=Avg("fun"))
        .order_by("game")
    )


def replies_in_words(rater: StoredRater) -> str:
    counts = dict(rater.replies.values_list("problem").annotate(Count("pk")).order_by("problem"))
    read = counts.pop("", 0)
    unread = sum(counts.values())
    causes = "; ".join(f"{problem}: {count:,}" for problem, count in counts.items())
    words = f"Replies: {read + unread:,}. Read: {read:,}. Unreadable: {unread:,}"
    return f"{words} ({causes})." if causes else f"{words}."
