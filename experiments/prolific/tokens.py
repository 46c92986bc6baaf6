"""Each researcher's own token, encrypted with a key that follows from the secret key."""

from typing import Any

from django.utils.crypto import salted_hmac
from nacl.encoding import Base64Encoder
from nacl.exceptions import CryptoError
from nacl.secret import SecretBox

from experiments.models import Listing, ProlificToken
from experiments.prolific import answers
from experiments.prolific.client import NotDone, Prolific
from experiments.researchers.access import readable_studies


def keep_token(user: Any, token: str) -> ProlificToken:
    """Only if Prolific accepts it."""
    account = Prolific(token).get("users/me/", answers.Account)
    stored = {
        "encrypted": _box().encrypt(token.encode(), encoder=Base64Encoder).decode(),
        "account": (account["email"] or account["id"])[:200],
    }
    return ProlificToken.objects.update_or_create(user=user, defaults=stored)[0]


def token_of(user: Any) -> ProlificToken | None:
    return ProlificToken.objects.filter(user=user).first()


def prolific_for(user: Any) -> Prolific:
    stored = token_of(user)
    if not stored:
        raise NotDone(f"The account “{user}” has no Prolific token. It is added on the home page.")
    try:
        return Prolific(_box().decrypt(stored.encrypted.encode(), encoder=Base64Encoder).decode())
    except CryptoError:
        raise NotDone(
            f"The secret key has changed, so “{user}” must add their Prolific token again."
        ) from None


def prolific_of(listing: Listing) -> Prolific:
    """With the token that the study's checks use."""
    user = listing.user
    if not (user and user.is_active and readable_studies(user).filter(pk=listing.study_id)):
        raise NotDone("The researcher whose token was used no longer has this study.")
    return prolific_for(user)


def _box() -> SecretBox:
    return SecretBox(salted_hmac("firstplay.prolific", "token", algorithm="sha256").digest())
