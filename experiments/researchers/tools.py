"""What the home page offers besides studies."""

from dataclasses import dataclass
from typing import Any

from experiments.researchers.access import SEE_IDS


@dataclass(frozen=True)
class Tool:
    title: str
    about: str
    url_name: str
    permission: str = ""


def _list(title: str, about: str, app: str, model: str) -> Tool:
    return Tool(title, about, f"admin:{app}_{model}_changelist", f"{app}.view_{model}")


def _new(title: str, about: str, app: str, model: str) -> Tool:
    return Tool(title, about, f"admin:{app}_{model}_add", f"{app}.add_{model}")


_TOOLS = {
    "Games": [
        Tool(
            "Explore a game",
            "What the models make of any rules",
            "explorer:game",
            "games.view_game",
        ),
        _new("Add a game", "By its code, or rule by rule", "games", "game"),
        _list("All games", "The paper's 121, and your lab's", "games", "game"),
        _list("Sets of games", "Lists to copy into a study", "games", "gameset"),
    ],
    "Models": [
        _new("Run the models", "Simulate any agents on any games", "modeling", "run"),
        _list("Earlier runs", "Their results, as tables", "modeling", "run"),
        _new("Search for games", "Such as the fairest or the most fun", "analysis", "search"),
        _list("Earlier searches", "The games that they found", "analysis", "search"),
        _new("Import predictions", "Of a model that ran elsewhere", "analysis", "storedrater"),
        _list("Raters", "Outside models, to set beside the agents", "analysis", "storedrater"),
        _list("Jobs", "What the workers are doing", "modeling", "job"),
    ],
    "Access": [
        Tool("API tokens", "For your scripts in Python or R", "tokens"),
        Tool("Prolific token", "To recruit and pay from here", "prolific_token", SEE_IDS),
        _list("Users", "Researchers' accounts", "auth", "user"),
        _list("Groups", "What accounts may do", "auth", "group"),
        _list("Everybody's tokens", "To end one that has leaked", "knox", "authtoken"),
    ],
}


def tools_for(user: Any) -> list[tuple[str, list[Tool]]]:
    """Under their headings, those that the user may open."""
    groups = []
    for heading, tools in _TOOLS.items():
        allowed = [tool for tool in tools if not tool.permission or user.has_perm(tool.permission)]
        if allowed:
            groups.append((heading, allowed))
    return groups
