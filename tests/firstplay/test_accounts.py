import pytest
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from knox.models import AuthToken

from experiments.researchers.history import history_of, record
from tests.support.forms import form_at, form_in

TOKENS = "/admin/tokens/"
NEW = "a brand new password"


@pytest.fixture
def superuser(client, prepared):
    user = User.objects.create_superuser("chief")
    client.force_login(user)
    return user


@pytest.mark.parametrize("from_the_list", [False, True])
def test_history_outlives_an_account(client, superuser, colleague, study, from_the_list):
    record(colleague, study, "Opened the study.")
    if from_the_list:
        chosen = {"action": "delete_selected", "_selected_action": colleague.pk, "post": "yes"}
        client.post("/admin/auth/user/", chosen)
    else:
        client.post(f"/admin/auth/user/{colleague.pk}/delete/", {"post": "yes"})
    assert not User.objects.filter(username="second").exists()
    entry = history_of(study).get()
    assert (entry.change_message, entry.user.is_active) == ("Opened the study.", False)
    assert "second (deleted)" in client.get(study.settings_url.replace("change", "history")).text
    for url in ("/admin/auth/user/", study.settings_url):
        assert "(deleted)" not in client.get(url).text


def test_an_owner_must_hand_over_before_their_account_goes(client, superuser, researcher, study):
    page = client.post(f"/admin/auth/user/{researcher.pk}/delete/", {"post": "yes"})
    assert "first owns the study pilot. Hand it over first" in page.text
    assert User.objects.filter(pk=researcher.pk).exists()


@pytest.mark.parametrize(
    "form",
    [{"password1": NEW, "password2": NEW}, {"usable_password": "false", "unset-password": "1"}],
)
def test_resetting_a_password_ends_that_persons_tokens(client, superuser, researcher, form):
    researcher.set_password("the old one")
    researcher.save()
    AuthToken.objects.create(researcher)
    AuthToken.objects.create(superuser)
    client.post(f"/admin/auth/user/{researcher.pk}/password/", form)
    assert AuthToken.objects.get().user == superuser


def test_so_does_changing_it_but_not_logging_in(client, researcher, settings):
    hashers = ["MD5PasswordHasher", "ScryptPasswordHasher"]
    settings.PASSWORD_HASHERS = [f"django.contrib.auth.hashers.{name}" for name in hashers]
    User.objects.update(password=make_password("the old one", hasher="scrypt"))
    AuthToken.objects.create(researcher)
    client.post("/admin/login/", {"username": "first", "password": "the old one"})
    assert User.objects.get().password.startswith("md5")  # the login has hashed it afresh
    assert AuthToken.objects.exists()
    form = {"old_password": "the old one", "new_password1": NEW, "new_password2": NEW}
    client.post("/admin/password_change/", form)
    assert not AuthToken.objects.exists()


def test_a_reload_makes_no_second_token_but_the_button_does(client, researcher):
    client.force_login(researcher)
    form = form_at(client, TOKENS)
    made = client.post(TOKENS, form)
    assert "No token was made" in client.post(TOKENS, form, follow=True).text
    assert AuthToken.objects.count() == 1
    client.post(TOKENS, form_in(made))
    assert AuthToken.objects.count() == 2


def test_a_refusal_names_its_cause(client, researcher, study):
    client.force_login(researcher)
    assert "Only superusers manage accounts" in client.get("/admin/auth/user/").text
    researcher.groups.clear()
    assert "not in the group “Researchers”" in client.get("/admin/games/game/").text
    assert "may not view rating studies" in client.get(study.get_absolute_url()).text
