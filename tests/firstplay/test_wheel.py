import hashlib
import os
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


def run(*command):
    """Outside the checkout, and with no path to it."""
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return subprocess.check_output([*map(str, command)], cwd="/", env=env, text=True).strip()


def build_a_wheel(folder):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def commit_to_a_repository(folder):
    """A new one, so that it has the files as they are now."""
    if not shutil.which("git"):
        pytest.skip("needs git")
    run("git", "init", "--quiet", folder / "repository")
    git = ["git", "--git-dir", folder / "repository/.git", "--work-tree", ROOT]
    git += ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    run(*git, "add", "--all")
    run(*git, "commit", "--quiet", "--no-gpg-sign", "--message", "All")
    return f"git+{(folder / 'repository').as_uri()}"


def install(source, folder):
    """Return the new environment's folders of programs and of packages."""
    run(sys.executable, "-m", "venv", "--without-pip", folder / "venv")
    python = folder / "venv/bin/python"
    # Borrow the dependencies. Their folder's .pth files, which lead to the checkout, are unread.
    packages = Path(run(python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))"))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"]
    run(python, "-m", "pip", "install", *offline, source)
    assert run(python, "-c", "import games; print(games.__file__)").startswith(str(packages))
    return python.parent, packages


def check_the_german_example_runs(installation, packages):
    installation.run(
        "import_design", packages / "experiments/design/examples/german.yaml", "--open"
    )
    installation.run("simulate_participants", "german", "--n", 1)
    installation.run("export", "german", "--out", "german")
    assert list(pd.read_csv(installation.home / "german/participants.csv").status) == ["completed"]
    assert "Spieler" in pd.read_csv(installation.home / "german/judgements.csv").rule_text[0]
    page = urlopen(f"{installation.serve()}/s/german/?survey_code=1234").read().decode()
    assert '<html lang="de"' in page
    assert "Teilnehmen" in page


@pytest.mark.slow
def test_installed_from_a_git_url_it_runs_the_german_example(tmp_path):
    programs, packages = install(commit_to_a_repository(tmp_path), tmp_path)
    with Installation(tmp_path / "home", programs=programs, PYTHONPATH="") as installation:
        lend_compiled_kernels(installation.home, packages)
        check_the_german_example_runs(installation, packages)


@pytest.mark.slow
def test_the_wheel_serves_the_demo_and_the_german_example(tmp_path):
    programs, packages = install(build_a_wheel(tmp_path), tmp_path)
    installed = set(packages.rglob("*"))

    with Installation(tmp_path / "home", programs=programs, PYTHONPATH="") as installation:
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
        installation.kill_all()
        check_the_german_example_runs(installation, packages)
    assert (packages / "experiments/published/checksums_of_ratings.json").exists()
    assert set(packages.rglob("*")) == installed
