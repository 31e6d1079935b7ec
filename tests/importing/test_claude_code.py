import json
import re

import pytest

from tests.support.git import repository


def memory(name, kind="project", text="A fact."):
    metadata = f"metadata:\n  type: {kind}\n  modified: 2026-03-04T12:00:00.000Z"
    return f"---\nname: {name}\ndescription: About {name}\n{metadata}\n---\n\n{text}\n"


def slug(folder):
    return re.sub(r"[^A-Za-z0-9]", "-", str(folder))


def test_each_projects_memories_get_their_project_and_date(mover, tmp_path):
    shop = slug(repository(tmp_path / "my_code/web-shop", "git@example.com:ann/shop.git"))
    tower, twin = repository(tmp_path / "灯塔"), repository(tmp_path / "码头")
    unclear = slug(repository(tmp_path / "甲"))
    repository(tmp_path / "乙")
    assert slug(tower) == slug(twin)
    source = mover.notes(
        {
            f"projects/{shop}/memory/MEMORY.md": "# Index\n\n- [Freeze](freeze.md) - Fridays\n",
            f"projects/{shop}/memory/freeze.md": memory("freeze"),
            f"projects/{shop}/memory/role.md": memory("role", "user"),
            f"projects/{shop}/session/tool-results/page.md": "Not a memory.",
            f"projects/{slug(tower)}/a.jsonl": f"{{\n[]\n{json.dumps({'cwd': str(tower)})}\n",
            f"projects/{slug(tower)}/memory/lamp.md": memory("lamp"),
            f"projects/{unclear}/memory/either.md": memory("either"),
            "projects/-no-such-folder/memory/gone.md": memory("gone"),
        }
    )

    cards = mover.bring(source / "projects").cards

    assert {card.path.count("/") for card in cards} == {1}
    projects = {card.title: mover.card(card.title).prop("project") for card in cards}
    assert projects == {"freeze": "shop", "role": "", "lamp": "灯塔", "either": "", "gone": ""}
    freeze = mover.card("freeze")
    assert (freeze.prop("repository"), freeze.prop("updated")) == ("ann/shop", "2026-03-04")
    assert mover.bring(source / f"projects/{shop}/memory").state == "unchanged"


def test_a_link_stays_in_its_project(mover, tmp_path):
    files = {}
    for name in ("a", "b"):
        folder = f"projects/{slug(repository(tmp_path / name))}/memory"
        files[f"{folder}/testing.md"] = memory("How to test", text=f"In {name}.")
        files[f"{folder}/{name}.md"] = memory(name, text="[[testing]] and [[How to test]]")
    mover.bring(mover.notes(files) / "projects")
    for name in ("a", "b"):
        targets = {link.target for link in mover.card(name).links}
        assert [mover.card(target).prop("project") for target in targets] == [name]


@pytest.mark.parametrize(
    "files",
    [
        {"MEMORY.md": "- [Tea](tea.md)\n- Deploy on Tuesdays.\n", "tea.md": memory("tea")},
        {"MEMORY.md": "- [Tea](tea.md)\n", "tea.md": "Somebody else's notes."},
    ],
)
def test_a_file_that_is_not_just_claude_codes_index_comes_in(mover, files):
    assert {card.title for card in mover.bring(mover.notes(files)).cards} == {"MEMORY", "tea"}
