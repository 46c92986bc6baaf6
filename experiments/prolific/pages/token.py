"""Where researchers add and remove their own token. No page ever shows it."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.debug import sensitive_post_parameters, sensitive_variables

from experiments.prolific.client import ProlificError
from experiments.prolific.tokens import keep_token, token_of
from experiments.researchers.pages import render_admin


class TokenForm(forms.Form):
    token = forms.RegexField(
        r"\A[!-~]+\Z",
        strip=True,
        max_length=500,
        widget=forms.PasswordInput(attrs={"autocomplete": "off"}),
        error_messages={"invalid": "Paste only the token. It has no spaces or accents."},
    )


@sensitive_post_parameters()
@sensitive_variables()
def prolific_token(request: HttpRequest) -> HttpResponse:
    stored = token_of(request.user)
    if "remove" in request.POST:
        if stored:
            stored.delete()
        messages.success(
            request, "Removed your token here. It works until you delete it on Prolific."
        )
        return redirect(request.path)
    form = TokenForm(request.POST or None)
    if form.is_valid():
        try:
            stored = keep_token(request.user, form.cleaned_data["token"])
        except ProlificError as error:
            form.add_error("token", f"It was not saved. {error}")
        else:
            messages.success(request, f"Saved your token for the Prolific account {stored}.")
            return redirect(request.path)
    return render_admin(request, "prolific/token", "Prolific token", form=form, stored=stored)
