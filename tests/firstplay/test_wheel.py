import hashlib
import re
import shutil
import stat
import subprocess
import sys
import sysconfig
from pathlib import Path
from urllib.request import urlopen

import pandas as pd
import pytest

from experiments.design.messages import all_messages
from tests.support.installation import ROOT, Installation


def check_the_demo_is_safe_and_running_it_again_loses_nothing(installation, first):
    installation.run("simulate_participants", "demo-rating", "--n", 2)
    again = installation.run("demo", "--no-serve").stdout
    assert again.partition("?preview")[0] == first.partition("?preview")[0]
    installation.run("export", "demo-rating", "--out", "out")
    rows = pd.read_csv(installation.home / "out/judgements.csv")
    assert (len(rows), set(rows.participant_kind)) == (26 * 11, {"simulated"})
    assert rows.model_payoff.notna().all()

    password = re.search(r"Password: +(\S{16})", first)[1]
    facts = installation.python(
        "from django.conf import settings as s\n"
        f"print(s.DEBUG, len(s.SECRET_KEY) > 50, User.objects.get().check_password({password!r}))"
    )
    assert facts == "False True True"
    assert stat.S_IMODE((installation.home / "secret-key").stat().st_mode) == 0o600


def lend_compiled_kernels(home, packages):
    """Compiling them again takes a minute. numba names their folder after their source's path."""

    def name_in_cache(source):
        return f"{source.name}_{hashlib.sha1(bytes(source)).hexdigest()}"

    cache = home / "numba-cache"
    ours = cache.resolve()
    cache.unlink()  # a link to the tests' cache, which would fill up with copies
    for folder in ("modeling/kernels", "modeling/kernels/proofs"):
        for compiled in ours.glob(f"*/{name_in_cache(ROOT / folder)}"):
            copy = cache / compiled.parent.name / name_in_cache(packages / folder)
            shutil.copytree(compiled, copy, ignore=shutil.ignore_patterns("*.tmp.*"))


@pytest.mark.slow
def test_the_wheel_serves_the_demo_outside_the_checkout(tmp_path):
    def run(*command):
        return subprocess.check_output([*map(str, command)], cwd=tmp_path, text=True).strip()

    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT)
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    python = tmp_path / "venv/bin/python"
    pip = sys.executable, "-m", "pip", "--python", python
    run(*pip, "install", "--no-deps", "--no-index", *tmp_path.glob("*.whl"))
    # Borrow the dependencies. Their folder's .pth files, which lead to the checkout, are unread.
    packages = Path(run(python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))"))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    assert run(python, "-c", "import games; print(games.__file__)").startswith(str(packages))
    installed = set(packages.rglob("*"))

    with Installation(tmp_path / "home", programs=python.parent) as installation:
        lend_compiled_kernels(installation.home, packages)
        first = installation.run("demo", "--no-serve").stdout
        check_the_demo_is_safe_and_running_it_again_loses_nothing(installation, first)
        spanish = installation.python(
            "from groundwork.languages.catalogues import translate\n"
            "print(translate('Continue', 'es'))"
        )
        assert spanish == "Continuar"
        assert f"0 of {len(all_messages())} messages" in installation.run("language", "fr").stderr
        url = installation.serve("demo")
        assert "invite you to take part" in urlopen(f"{url}/s/demo-rating/").read().decode()
        login = urlopen(f"{url}/admin/login/").read().decode()
        ours = [f"/{path.relative_to(ROOT)}" for path in (ROOT / "static").rglob("*.*")]
        for path in {*ours, *re.findall(r'"(/static/[^"]+)"', login)}:
            assert urlopen(url + path).status == 200
    assert (packages / "experiments/published/checksums_of_ratings.json").exists()
    assert set(packages.rglob("*")) == installed
