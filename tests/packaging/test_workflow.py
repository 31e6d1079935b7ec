"""pytest says nothing when it is told to leave out a test that has since been renamed."""

from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_tests_that_windows_leaves_out_exist():
    for line in (ROOT / ".github/posix-tests.txt").read_text("utf-8").splitlines():
        file, _, name = line.removeprefix("--deselect=").partition("::")
        assert f"def {name or 'test_'}{'(' * bool(name)}" in (ROOT / file).read_text("utf-8"), line
