import shutil

import pytest

from tests.release.comparing import FROZEN


@pytest.fixture(scope="session")
def released_exports(tmp_path_factory):
    """A folder with a folder for each study."""
    folder = tmp_path_factory.mktemp("released-exports")
    shutil.unpack_archive(FROZEN / "exports.zip", folder)
    return folder
