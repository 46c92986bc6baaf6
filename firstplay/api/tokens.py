"""The admin page where researchers make and revoke their own tokens. Only hashes are stored."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from knox.models import AuthToken

from experiments.admin.access import render_admin

MAX_TOKENS = 20


def tokens(request: HttpRequest) -> HttpResponse:
    user: Any = request.user
    own, new = user.auth_token_set.order_by("created"), None
    if "revoke" in request.POST:
        for token in own.all():
            if token.token_key == request.POST["revoke"]:
                token.delete()
        return redirect(request.path)
    if request.method == "POST" and own.count() < MAX_TOKENS:
        _, new = AuthToken.objects.create(user)
    return render_admin(request, "tokens", "API tokens", tokens=own, new=new, most=MAX_TOKENS)
