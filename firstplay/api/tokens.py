"""The admin page where researchers make and revoke their own tokens. Only hashes are stored."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models.signals import pre_save
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from knox.models import AuthToken

from experiments.researchers.editing import Edit
from experiments.researchers.pages import render_admin

MAX_TOKENS = 20


def tokens(request: HttpRequest) -> HttpResponse:
    user: Any = request.user
    held = user.auth_token_set.order_by("created")
    if "revoke" in request.POST:
        for token in held.all():
            if token.token_key == request.POST["revoke"]:
                token.delete()
        return redirect(request.path)
    edit = Edit(request)
    new = None
    if request.method == "POST":
        new = _make_token(user, edit)
        if not new:
            messages.warning(request, "No token was made. These are the ones that you have.")
            return redirect(request.path)
    edit.show("tokens", _dates_of(user))
    context = {"tokens": held, "new": new, "most": MAX_TOKENS, "edit": edit}
    return render_admin(request, "tokens", "API tokens", **context)


@transaction.atomic
def _make_token(user: User, edit: Edit) -> str | None:
    """A reload sends the earlier page again, which did not show the token that it made."""
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    held = _dates_of(user)
    shown = edit.show("tokens", held)
    if held.keys() - shown.keys() or len(held) >= MAX_TOKENS:
        return None
    return str(AuthToken.objects.create(user)[1])


def _dates_of(user: Any) -> dict[str, str]:
    """When each token was made, by the first letters that the page shows."""
    return {token.token_key[:8]: str(token.created) for token in user.auth_token_set.all()}


@receiver(pre_save, sender=User)
def _end_tokens_with_the_password(instance: Any, **_: Any) -> None:
    """Whoever knew the old password could have made a token."""
    # A login may store the same password with a stronger hash, which leaves `_password` unset.
    is_set_or_removed = instance._password is not None or not instance.has_usable_password()
    if is_set_or_removed and instance.pk:
        instance.auth_token_set.exclude(user__password=instance.password).delete()
