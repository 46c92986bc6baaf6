"""The pinned packages, as pip chooses them on each kind of computer."""

import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.version import Version

from tests.support.installation import ROOT

INTEL_MAC = ("darwin", "x86_64")
WINDOWS_ON_ARM = ("win32", "ARM64")
OTHERS = [("linux", "x86_64"), ("linux", "aarch64"), ("darwin", "arm64"), ("win32", "AMD64")]

pytestmark = [
    pytest.mark.parametrize("file", ["requirements.txt", "requirements-dev.txt"]),
    pytest.mark.parametrize("python", ["3.11", "3.13"]),
]


def applying(lines, computer, python):
    system, processor = computer
    facts = {"sys_platform": system, "platform_machine": processor}
    facts |= {"python_version": python, "python_full_version": f"{python}.9"}
    requirements = map(Requirement, lines)
    return [each for each in requirements if not each.marker or each.marker.evaluate(facts)]


def pins(file, computer, python):
    chosen = applying((ROOT / file).read_text().splitlines(), computer, python)
    versions = {pin.name: Version(str(pin.specifier).removeprefix("==")) for pin in chosen}
    assert len(versions) == len(chosen), "A package is pinned twice"
    return versions


def test_an_intel_mac_gets_the_last_numba_with_wheels_for_it(file, python):
    versions = pins(file, INTEL_MAC, python)
    assert versions["numba"] < Version("0.63")
    assert versions["llvmlite"] < Version("0.46")
    assert versions["numpy"] < Version("2.4")  # that numba's limit


def test_only_windows_on_arm_goes_without_psycopgs_binary(file, python):
    assert "psycopg-binary" not in pins(file, WINDOWS_ON_ARM, python)
    for computer in (INTEL_MAC, *OTHERS):
        assert "psycopg-binary" in pins(file, computer, python)


def test_the_pins_meet_the_projects_ranges_everywhere(file, python):
    ranges = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    for computer in (INTEL_MAC, WINDOWS_ON_ARM, *OTHERS):
        versions = pins(file, computer, python)
        for needed in applying(ranges, computer, python):
            assert versions[needed.name] in needed.specifier, (computer, needed)
            assert "binary" not in needed.extras or f"{needed.name}-binary" in versions
