import io
from typing import Any

from experiments.models import Listing
from experiments.prolific.listings import path_of
from experiments.prolific.tokens import prolific_for
from experiments.recruiting.demographics import Matched, match_demographics


def fetch_demographics(user: Any, listing: Listing) -> Matched:
    path = f"{path_of(listing)}demographic-export/"
    export = prolific_for(user).send("POST", path, json={"filters": []})
    return match_demographics(listing.study, io.BytesIO(export.content), "Prolific's export")
