"""The indexed layout."""

import os
import re
import time
from collections import Counter
from datetime import date

import pytest

from cardkeep.core.requests import Decide, Forget, ListApprovals, Maintain, Undo
from tests.support.systems import needs_links
from tests.support.vaults import Refused, snapshot

TODAY = date.today().isoformat()
DEVICES, MQTT = "me/Devices.md", "kb/protocol/MQTT QoS.md"
BUILD = "work/problems/Build cache misses.md"


@pytest.fixture(autouse=True)
def sample(keeper):
    keeper.use("indexed")


def problems(agent):
    return Counter(line.partition(": ")[0] for line in agent.maintain(op="lint")["problems"])


def test_the_layout_is_detected_and_brings_three_tools(keeper, agent):
    assert len(agent.caller.tools()) == 10
    health = agent.health()
    assert (health["notes"], health["counts"]) == (7, {"inbox": 2, "me": 2, "work": 2, "kb": 1})

    keeper.set(layout="cards")
    assert agent.stats()["total"] == 11
    assert len(agent.caller.tools()) == 7
    with pytest.raises(Refused, match=r"^invalid: .*layout"):
        agent.write(path="me/A.md", text="A")


def test_a_rebuild_changes_only_the_date_and_the_credential(keeper, agent):
    expected = snapshot(keeper.vault)
    for name in ("INDEX.md", "KB.md"):
        text = expected[name].decode().replace("2026-10-04", TODAY)
        expected[name] = re.sub(r"- `me/credentials.*\n", "", text).encode()
    expected["MEMORY.md"] = expected["MEMORY.md"].replace("测试账号 · ".encode(), b"")

    assert agent.maintain(op="index")["notes"] == 7

    assert snapshot(keeper.vault) == expected
    assert agent.maintain(op="index")["coverage"] is False


def test_lint_has_no_false_alarms_on_a_fresh_copy(agent):
    assert problems(agent) == {MQTT: 1, "life/阳台浇水.md": 3, BUILD: 4}
    assert "192.168" not in agent.text
    assert agent.health()["problems"] == 8


def test_lint_notices_an_edit_that_left_updated_alone(keeper, agent):
    problems(agent)
    keeper.write(DEVICES, keeper.text(DEVICES) + "More, with `[[code]]` and [[mqtt qos]].\n")
    assert problems(agent)[DEVICES] == 1
    assert "updated says 2026-10-01" in agent.text


def test_lint_notices_an_edit_made_before_the_vault_was_first_opened(keeper):
    keeper.manager.close()
    os.utime(keeper.vault / DEVICES, (time.time() - 86400,) * 2)
    keeper.restart()
    assert problems(keeper.agent())[DEVICES] == 1


def test_the_remaining_lint_rules(keeper, agent):
    keeper.write("kb/A.md", f"---\ndomain: kb\nsummary: {'x' * 81}\n---\nhttp://u:p@host/ 8.8.8.8")
    found = [line for line in agent.maintain(op="lint")["problems"] if line.startswith("kb/A")]
    assert len(found) == 6 + 4
    for cause in ("81 characters", "keywords", "needs a source", "URL with a login"):
        assert cause in "".join(found)


@pytest.mark.parametrize(
    ("query", "hits"),
    [
        ("路由器", [(DEVICES, 15)]),
        ("nas", [(DEVICES, 16), ("work/迁移方案.md", 13)]),
        ("mqtt", [(MQTT, 14), (DEVICES, 17)]),
        ("mqtt 传感器", [(DEVICES, 17), (MQTT, 14)]),
        ("阳台", [("life/阳台浇水.md", 13)]),
        ("迁移", [("work/迁移方案.md", 13)]),
        ("demo-only", []),
    ],
)
def test_search(agent, query, hits):
    assert [(hit["path"], hit["line"]) for hit in agent.search(query=query)["results"]] == hits
    assert all(f"{path}:{line}" in agent.text for path, line in hits)


def test_personal_notes_come_before_knowledge_that_fits_only_a_little_better(keeper, agent):
    keeper.write("kb/Spec.md", "---\ndomain: kb\n---\nZigbee mesh, zigbee routing.")
    keeper.write("me/Lamp.md", "---\ndomain: me\n---\nThe lamp in the hall speaks zigbee.")
    assert agent.found("zigbee") == ["me/Lamp.md", "kb/Spec.md"]
    assert agent.found("zigbee", limit=1) == ["me/Lamp.md"]


def test_a_new_note_passes_lint_and_changes_the_generated_files_with_it(keeper, agent):
    before = snapshot(keeper.vault)

    written = agent.write(path="work/Release day.md", text="# Deploys\n\nWe release every Tuesday.")

    assert (written["line"], written["index"]) == (14, "8 files")
    assert "work/Release day.md" not in problems(agent)
    assert "- `work/Release day.md` — Deploys | note·instance | " in keeper.text("INDEX.md")
    assert "work（3 篇）：Build cache misses · Release day · 迁移方案" in keeper.text("MEMORY.md")
    assert keeper.text("CHANGELOG.md").endswith(" `work/Release day.md` 写入 — Deploys\n")
    keeper.person(Undo())
    assert snapshot(keeper.vault) == before


def test_undoing_an_older_write_rebuilds_the_generated_files(keeper, agent):
    agent.write(path="work/One.md", text="First.")
    agent.write(path="work/Two.md", text="Second.")
    keeper.person(Undo(1))
    assert ("One.md" in keeper.text("INDEX.md"), "Two.md" in keeper.text("INDEX.md")) == (
        False,
        True,
    )


def test_text_with_its_own_properties_gives_one_block(keeper, agent):
    agent.write(
        path="kb/Zigbee.md", text="---\nsource: The standard # v3\n---\nMesh radio network."
    )
    assert keeper.text("kb/Zigbee.md").count("---") == 2
    assert "source: The standard # v3\n" in keeper.text("kb/Zigbee.md")
    assert "kb/Zigbee.md" not in problems(agent)
    assert "源: The standard" in keeper.text("KB.md")


def test_append_reports_the_true_line_and_replace_keeps_the_properties(keeper, agent):
    assert agent.write(path=DEVICES, text="# 设备", append=True)["line"] == 20
    with pytest.raises(Refused, match=r"^conflict"):
        agent.write(path=DEVICES, text="Sold.")

    assert agent.write(path=DEVICES, text="Sold.")["state"] == "pending"
    keeper.person(Decide(keeper.person(ListApprovals())[0].id, True))

    assert keeper.text(DEVICES).endswith(f"updated: {TODAY}\n---\n\nSold.\n")
    assert "summary: 家里的路由器" in keeper.text(DEVICES)


@pytest.mark.parametrize(
    ("path", "text", "code"),
    [
        ("../A.md", "A", "outside_vault"),
        ("/me/A.md", "A", "outside_vault"),
        ("me\\A.md", "A", "invalid"),
        ("me//A.md", "A", "invalid"),
        ("me/A.txt", "A", "invalid"),
        ("me/CON.md", "A", "invalid"),
        ("other/A.md", "A", "invalid"),
        ("me/A.md", " ", "invalid"),
        ("me/A.md", "---\ndomain: kb\n---\nA", "invalid"),
        ("me/A.md", "password: hunter2x9k", "secret"),
        ("me/A.md", "---\ndefaultopen: true\n---\nA", "protected"),
        ("me/A.md", "---\ntype: credential\n---\nA", "protected"),
        ("me/A.md", "---\nstatus: deleted\n---\nA", "protected"),
        ("INDEX.md", "A", "protected"),
        ("templates/通用.md", "A", "protected"),
    ],
)
def test_a_refused_write_changes_nothing(keeper, agent, path, text, code):
    before = snapshot(keeper.vault)
    with pytest.raises(Refused, match=f"^{code}"):
        agent.write(path=path, text=text)
    assert snapshot(keeper.vault) == before


def test_a_hand_written_index_is_never_overwritten(keeper, agent):
    keeper.write("INDEX.md", "My own index.")
    assert agent.write(path="me/A.md", text="A")["refreshed"] == {"index": False, "coverage": True}
    assert keeper.text("INDEX.md") == "My own index."


def test_a_note_from_a_template(keeper, agent):
    made = agent.maintain(op="new", type="unknown", title="1.10 计划")
    assert agent.read(path=made["path"])["title"] == "1.10 计划"
    assert f"created: {TODAY}" in keeper.text("inbox/1.10 计划.md")
    for arguments in (
        {"title": "读书清单"},
        {"title": "a/b"},
        {"title": "A", "type": "../me/Devices"},
    ):
        with pytest.raises(Refused, match=r"^invalid"):
            agent.maintain(op="new", **arguments)


def test_the_card_tools_speak_the_dialect(keeper, agent):
    assert (
        agent.save(title="Tea", content="Green, after lunch.", kind="life")["path"] == "life/Tea.md"
    )
    assert agent.save(title="Odd", content="Text.", kind="recipes")["path"] == "inbox/Odd.md"
    agent.update(title="Tea", kind="me", status="active")
    agent.link(source="Tea", target="Devices")

    assert "domain: me\n" in keeper.text("me/Tea.md")
    assert "kind:" not in keeper.text("me/Tea.md")
    assert "me/Tea.md" not in problems(agent)
    assert "`me/Tea.md`" in keeper.text("INDEX.md")
    keeper.person(Forget("Tea", confirm=True, permanent=True))
    assert "Tea" not in keeper.text("INDEX.md") + keeper.text("CHANGELOG.md")


def test_a_planted_password_stays_in_its_note(keeper, agent):
    agent.write(path="me/credentials/NAS.md", text="password: xk7zebrafish42")
    agent.write(path="me/credentials/NAS.md", text="pin: zebrafish9911", append=True)
    keeper.person(Maintain("index"))
    keeper.restart()

    files = snapshot(keeper.vault) | snapshot(keeper.home.data)
    assert [p for p, data in files.items() if b"zebrafish" in (data or b"")] == [
        "me/credentials/NAS.md"
    ]
    assert "NAS.md" not in keeper.text("INDEX.md") + keeper.text("CHANGELOG.md")


def test_generated_files_show_agents_nothing_that_is_closed_to_them(keeper, agent):
    keeper.set(hidden_folders=["work"])
    shown = agent.read(path="INDEX.md")["body"] + agent.read(path="MEMORY.md")["body"]
    assert "Devices" in shown
    assert not re.search("测试账号|Build cache", shown)

    with pytest.raises(Refused):
        agent.read(title="测试账号")
    keeper.person(Decide(keeper.person(ListApprovals())[0].id, True))
    with pytest.raises(Refused, match=r"^protected"):
        agent.read(path="changelog.md")


def test_the_changelog_stays_closed_as_a_conflict_copy_and_in_the_other_layout(keeper, agent):
    copy = "CHANGELOG (Conflicted copy PC 202610010101).md"
    keeper.write(copy, keeper.text("CHANGELOG.md"))
    keeper.set(layout="cards")
    for path in (copy, "CHANGELOG.md"):
        with pytest.raises(Refused, match=r"^protected"):
            agent.read(path=path)
    assert agent.found("追加") == []


def test_an_index_that_only_quotes_the_warning_is_hand_written(keeper, agent):
    mine = "# 我的目录\n\n> 下表由 Dataview 自动生成，勿手改。\n"
    keeper.write("INDEX.md", mine)
    agent.write(path="me/A.md", text="A")
    assert keeper.text("INDEX.md") == mine


def test_generated_files_keep_their_line_ends_and_may_be_locked(keeper, agent):
    keeper.write("INDEX.md", keeper.text("INDEX.md").replace("\n", "\r\n"))
    (keeper.vault / "MEMORY.md").chmod(0o444)
    assert agent.write(path="me/A.md", text="A")["refreshed"] == {"index": True, "coverage": False}
    assert "\r\n- `me/A.md`" in keeper.text("INDEX.md")
    keeper.set(read_only_folders=["."])
    with pytest.raises(Refused, match=r"^protected"):
        agent.maintain(op="index")


def test_an_erasure_spares_the_log_of_the_note_that_took_its_old_name(keeper, agent):
    agent.write(path="me/Old.md", text="Zanzibar.")
    agent.update(title="Old", mode="rename", newTitle="New")
    agent.write(path="me/Old.md", text="Timbuktu.")
    keeper.person(Forget("New", confirm=True, permanent=True))
    assert re.findall("Zanzibar|Timbuktu", keeper.text("CHANGELOG.md")) == ["Timbuktu"]


def test_the_index_puts_unknown_domains_last_and_keeps_empty_fields(keeper, agent):
    keeper.write("Loose.md", "Text.")
    keeper.write("z.md", "---\ndomain: arts\nsummary: Odd\ntype: device\n---\nText.")

    agent.maintain(op="index")

    index = keeper.text("INDEX.md")
    assert re.findall("^## (.*)", index, re.M) == ["me", "work", "inbox", "arts"]
    assert "## inbox\n- `Loose.md` —  | note | \n" in index
    assert index.endswith("\n\n## arts\n- `z.md` — Odd\n")
    assert "arts" not in keeper.text("MEMORY.md")


def test_the_knowledge_index_is_kept_once_it_exists_and_made_only_when_needed(keeper, agent):
    keeper.write("kb/Bare.md", "---\ndomain: kb\n---\nText.")
    agent.maintain(op="index")
    assert "## kb\n- `kb/Bare.md` —  | ? | \n\n## kb/protocol\n" in keeper.text("KB.md")

    for path in ("kb/Bare.md", MQTT):
        keeper.person(Forget(path, confirm=True))
    assert keeper.text("KB.md").endswith("生成，勿手改。\n\n（空）\n")

    (keeper.vault / "KB.md").unlink()
    agent.maintain(op="index")
    assert not (keeper.vault / "KB.md").exists()


def test_the_coverage_block_names_eight_titles_between_its_markers(keeper, agent):
    start, end = "<!-- coverage:start -->\n", "<!-- coverage:end -->\n"
    for name in "aBcDeFgHi":
        keeper.write(f"life/{name}.md", "---\ndomain: life\n---\nText.")
    keeper.write("MEMORY.md", f"Above.\n{start}{end}Below.")
    agent.maintain(op="index")
    text = keeper.text("MEMORY.md")
    assert "\n- life（9 篇）：a · B · c · D · e · F · g · H 等 9 篇\n- memory：0 篇\n" in text
    assert text.startswith(f"Above.\n{start}")
    assert text.endswith(f"{end}Below.")

    for unusable in (end + start, start, "Mine."):
        keeper.write("MEMORY.md", unusable)
        assert agent.maintain(op="index")["coverage"] is False
        assert keeper.text("MEMORY.md") == unusable


def test_the_changelog_starts_with_its_heading_and_quotes_the_text_briefly(keeper, agent):
    (keeper.vault / "CHANGELOG.md").unlink()

    agent.write(path="me/A.md", text="---\ntype: device\n---\n" + "长" * 70, append=True)
    agent.write(path="me/A.md", text="---\ntype: note\n---\nMore.", append=True)
    agent.maintain(op="new", title="Unlogged")

    assert re.sub(r"\d{4}-\d\d-\d\d \d\d:\d\d", "T", keeper.text("CHANGELOG.md")) == (
        f"# 变更日志\n\n- T `me/A.md` 写入 — {'长' * 60}\n- T `me/A.md` 追加 — More.\n"
    )
    assert re.search(f"长\n\n## 更新 {TODAY}\n\n<!--.*-->\nMore.\n$", keeper.text("me/A.md"))
    assert "type: note" in keeper.text("me/A.md")


def test_a_line_of_the_body_is_never_taken_for_the_updated_property(keeper, agent):
    text = "---\ntitle: Log\n---\nupdated: the router\n"
    keeper.write("me/Log.md", text)
    agent.write(path="me/Log.md", text="More.", append=True)
    assert keeper.text("me/Log.md") == f"{text}\nMore.\n"


def test_properties_as_obsidian_writes_them_reach_the_index(keeper, agent):
    keeper.write("me/A.md", '\ufeff---\ndomain: me\nkeywords:\n  - "a, b"\n  - c\n---\nText.')
    agent.maintain(op="index")
    assert "- `me/A.md` —  | note | a, b、c\n" in keeper.text("INDEX.md")


@pytest.mark.parametrize("path", ["work/assets/Zebra.md", "work/templates/Zebra.md"])
def test_whatever_can_be_written_can_be_found(agent, path):
    agent.write(path=path, text="Stripes.")
    assert agent.found("stripes") == [path]


@needs_links
def test_a_write_follows_no_link(keeper, agent, tmp_path):
    (tmp_path / "out").mkdir()
    (keeper.vault / "work/door").symlink_to(tmp_path / "out")
    with pytest.raises(Refused, match=r"^outside_vault"):
        agent.write(path="work/door/A.md", text="A")
    assert snapshot(tmp_path / "out") == {}


def test_lint_names_a_misfiled_and_an_unreadable_note_and_neither_fails_a_call(keeper, agent):
    keeper.write("work/GBK.md", "编码".encode("gbk"))
    agent.write(path="me/A.md", text="A")
    found = agent.maintain(op="lint")["problems"]
    assert "life/阳台浇水.md: domain is inbox, but the folder is life" in found
    assert ["UTF-8" in line for line in found if line.startswith("work/GBK.md")] == [True]


def test_health_shows_twenty_problems_and_the_state_of_sync(keeper, agent):
    for name in "abc":
        keeper.write(f"me/{name}.md", "Bare.")
    health = agent.health()
    assert (health["problems"], len(health["samples"])) == (8 + 3 * 9, 20)
    assert list(health["counts"].values()) == sorted(health["counts"].values(), reverse=True)
    assert agent.text.endswith("Sync: off.")


def test_the_types_own_template_comes_first_and_one_is_needed(keeper, agent):
    keeper.write("templates/device.md", "---\ntitle:\n---\nBought {{date}}, seen {{date}}.")
    path = agent.maintain(op="new", type="device", title="Lamp")["path"]
    assert (
        keeper.text(path) == f"---\ntitle: Lamp\nformatVersion: 1\n---\n"
        f"Bought {TODAY}, seen {TODAY}."
    )
    assert f"`{path}`" in keeper.text("INDEX.md")

    (keeper.vault / "templates/通用.md").unlink()
    with pytest.raises(Refused, match=r"^not_found: .*template"):
        agent.maintain(op="new", title="Other")


def test_a_write_is_read_back(keeper, agent):
    assert agent.write(path="me/A.md", text="Mine.")["verify"] == "ok"
    keeper.open_vault.active.connect(lambda _: keeper.write("me/B.md", "By hand, just after."))
    assert agent.write(path="me/B.md", text="Mine.")["verify"] == "changed since"
