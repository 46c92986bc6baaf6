"""The forms in which a recruiter's id is stored and compared."""

from django.utils.crypto import salted_hmac


def simplified(recruiter_id: str) -> str:
    return "".join(recruiter_id.split()).casefold()


def hashed(person_key: str) -> str:
    """What erasure leaves of an id. It holds a space, so that no link can pass for it."""
    return f"erased {salted_hmac('firstplay.erased', person_key, algorithm='sha256').hexdigest()}"
