"""Running a study through Prolific's API. No request of a participant comes here."""
