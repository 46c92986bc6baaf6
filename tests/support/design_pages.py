"""Pressing the buttons of the Design page of the study `pilot`."""

from django.contrib.auth.models import Permission

from tests.support.forms import form_at

DESIGN = "/admin/studies/pilot/design/"
PRESET_KEYS = ["quiz", "rating", "invent", "survey"]


def keys_in(study):
    return [block.key for block in study.blocks.all()]


def shown(client):
    return {"layout": form_at(client, DESIGN)["layout"]}


def press(client, url, form):
    return client.post(url, form, headers={"Referer": DESIGN}, follow=True)


def add(client, task):
    return press(client, f"{DESIGN}add/", shown(client) | {"task": task})


def change(client, url, **typed):
    return client.post(url, form_at(client, url) | typed)


def keep_only_rights(user, *codenames):
    user.groups.clear()
    user.user_permissions.set(Permission.objects.filter(codename__in=codenames))
