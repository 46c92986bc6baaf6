import pytest


@pytest.fixture(autouse=True)
def signed_in(client, researcher):
    client.force_login(researcher)


@pytest.fixture
def draft(make_study):
    return make_study("both", opened=False)
