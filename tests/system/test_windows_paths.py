"""Network paths and long paths. No test here lets such a network path reach the system."""

from pathlib import Path

import pytest

from cardkeep.core import images
from cardkeep.system import paths
from cardkeep.system.paths import inside, is_on_another_host, unlimited
from tests.support.systems import as_on

SHARE = r"\\nas.invalid\notes"


@pytest.mark.parametrize(
    ("path", "folder", "is_elsewhere"),
    [
        (r"\\host.invalid\share\a.md", r"C:\Vault", True),
        ("//host.invalid/share/a.md", r"C:\Vault", True),
        (r"/\host.invalid/share", r"C:\Vault", True),
        (r"\\?\UNC\host.invalid\share\a.md", r"C:\Vault", True),
        (r"\??\UNC\host.invalid\share\a.md", r"C:\Vault", True),
        (r"\\?\C:\..\UNC\host.invalid\share\a.md", r"C:\Vault", True),
        (r"\\.\pipe\a", r"C:\Vault", True),
        (r"\\host.invalid\notes\a.md", SHARE, True),
        (r"\\NAS.invalid\Notes\a.md", SHARE, False),
        (r"Z:\a.md", SHARE, False),
        (r"\\?\C:\Vault\a.md", r"C:\Vault", False),
    ],
)
def test_which_paths_name_another_host(path, folder, is_elsewhere):
    with as_on("win32", paths):
        assert is_on_another_host(path, folder) is is_elsewhere


def test_the_disk_is_not_asked_about_another_host(tmp_path):
    asked = []
    with as_on("win32", paths) as patch:
        patch.setattr(Path, "samefile", lambda path, _: asked.append(path))
        assert inside("//host.invalid/share/a.md", tmp_path) is None
    assert asked == []


def test_an_agents_image_on_another_host_is_not_looked_for(keeper, agent, tmp_path):
    asked = []
    keeper.set(import_images="always")
    with as_on("win32", paths) as patch:
        patch.setattr(Path, "samefile", lambda path, _: asked.append(path))
        patch.setattr(images, "outside_file", lambda _, target: asked.append(target) or tmp_path)
        saved = agent.save(title="Map", content="![[//host.invalid/share/a.png]]")
    assert [path for path in asked if "host" in str(path)] == []
    assert "not copied" in saved["warnings"][0]


def test_only_a_long_path_gets_the_prefix():
    long = "a" * 120 + "/" + "😀" * 65
    plain = long.replace("/", "\\")
    with as_on("win32", paths):
        assert unlimited("C:\\Vault/a.md") == "C:\\Vault/a.md"
        assert unlimited(f"C:\\{long}") == unlimited(f"\\\\?\\C:\\{plain}") == f"\\\\?\\C:\\{plain}"
        assert unlimited(f"{SHARE}\\{long}") == f"\\\\?\\UNC\\nas.invalid\\notes\\{plain}"


def test_a_note_far_down_is_found_changed_and_renamed(keeper, agent):
    folder = "/".join(["deep" * 20] * 4)
    Path(place := unlimited(str(keeper.vault / folder))).mkdir(parents=True)
    Path(place, "Far.md").write_bytes(b"Kestrel.")

    assert agent.found("kestrel") == [f"{folder}/Far.md"]
    agent.update(title="Far", mode="append", content="Hovers.")
    agent.update(title="Far", mode="rename", newTitle="Near")
    assert agent.found("hovers") == [f"{folder}/Near.md"]
