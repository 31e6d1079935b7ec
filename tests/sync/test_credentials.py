"""A password stays on the machine where it was written."""

import pytest

from cardkeep.core.requests import Forget, Save, Sync
from cardkeep.sync import rules
from cardkeep.sync.git.failures import CredentialsCommitted
from tests.sync.machines import everything_in

PASSWORD = "tr0ub4dor-planted"
TYPED = f"---\ntype: credential\n---\n{PASSWORD}\n"
ROUTER = "credentials/Router.md"


@pytest.fixture
def tracked(desk, laptop):
    desk.write(ROUTER, "user\n\nhost\n\nold\n")
    desk.push_by_hand()
    laptop.sync()


def test_a_planted_password_reaches_no_object_message_or_remote(desk, remote):
    desk.use("indexed")
    desk.set(language="en")
    desk.agent().write(path="me/credentials/Bank vault.md", text=f"密码：{PASSWORD}")
    desk.agent().write(path="me/credentials/Bank vault.md", text=PASSWORD * 2, append=True)
    desk.agent().write(path="work/Open.md", text="Nothing secret.")

    assert "me/credentials/Bank vault.md" in desk.sync().kept_back

    for repository in (remote, desk.top):
        stored = everything_in(repository)
        assert "memory: write work/Open.md\n" in stored
        # The sample's changelog quotes demo-only, as its former tool did.
        assert not [text for text in (PASSWORD, "Bank vault", "demo-only") if text in stored]


def test_an_index_by_another_tool_is_rebuilt_before_it_describes_one(desk, remote):
    desk.use("indexed")
    assert "示例设备的登录信息" in desk.text("INDEX.md")

    desk.sync()

    assert "Devices.md" in desk.git("show", "origin/main:INDEX.md")
    assert "示例设备的登录信息" not in everything_in(remote)
    assert "测试账号" not in desk.git("show", "origin/main:MEMORY.md")


@pytest.mark.parametrize("answer", ["ask", "yes"])
@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("work/Credentials/Key.txt", PASSWORD),
        ("_trashed/me/credentials/Key.md", PASSWORD),
        (".trash/Key.md", PASSWORD),
        (".Key.md.swp", PASSWORD),
        ("Key.md", TYPED),
        ("Plan.md", TYPED),
        ("Key.md~", TYPED),
        ("Key.md", TYPED.encode("utf-16")),
        ("Key.md", TYPED.replace("---\n", "---\nbroken: [\n", 1)),
        ("Key (Conflicted copy desk 202601011200).md", TYPED),
    ],
)
def test_a_new_credential_is_never_added(desk, answer, path, text):
    head = desk.git("rev-parse", "HEAD")
    desk.set(sync_credentials=answer)
    desk.write(path, text)

    desk.sync()

    assert desk.git("rev-parse", "HEAD") == head
    assert PASSWORD not in everything_in(desk.top)


def test_a_credential_dragged_out_of_its_folder_stays(desk, remote):
    file = desk.write(ROUTER, PASSWORD)
    desk.sync()
    file.rename(desk.vault / "Router.md")

    assert desk.sync().kept_back == desk.sync().kept_back == ["Router.md"]
    assert PASSWORD not in everything_in(remote)


@pytest.mark.usefixtures("tracked")
def test_so_does_a_tracked_one_and_a_copy_that_lacks_the_type(desk):
    (desk.vault / ROUTER).rename(desk.vault / "Router.md")
    desk.write("Key.md", TYPED)
    desk.write("Key.sync-conflict-20260314-081502-ABCDEFG.md", PASSWORD)

    desk.sync()

    assert desk.git("ls-files").splitlines() == ["Plan.md", ROUTER]


def test_a_note_that_turns_credential_while_being_committed_is_not_sent(desk, remote, monkeypatch):
    read = rules.read_settled

    def read_then_edit(place):
        data = read(place)
        desk.write("Key.md", TYPED)
        return data

    desk.write("Key.md", "harmless\n")
    monkeypatch.setattr(rules, "read_settled", read_then_edit)

    desk.sync()

    assert "Key.md" not in desk.git("ls-files")
    assert PASSWORD not in everything_in(remote)


@pytest.mark.usefixtures("tracked")
@pytest.mark.parametrize("answer", ["ask", "no"])
def test_changes_to_a_tracked_one_wait_for_a_yes_and_survive_merges(desk, laptop, remote, answer):
    laptop.set(sync_credentials=answer)
    laptop.write(ROUTER, f"user\n\nhost\n\n{PASSWORD}\n")
    desk.write(ROUTER, "admin\n\nhost\n\nold\n")
    desk.push_by_hand()

    outcome = laptop.sync()

    assert outcome.kept_back == outcome.tracked_credentials == [ROUTER]
    assert laptop.text(ROUTER) == f"admin\n\nhost\n\n{PASSWORD}\n"
    assert PASSWORD not in everything_in(remote)
    laptop.set(sync_credentials="yes")
    laptop.sync()
    desk.sync()
    assert desk.text(ROUTER) == laptop.text(ROUTER)


@pytest.mark.usefixtures("tracked")
@pytest.mark.parametrize("answer", ["ask", "yes"])
def test_a_conflict_keeps_both_and_adds_no_copy_to_git(desk, laptop, answer):
    laptop.set(sync_credentials=answer)
    laptop.write(ROUTER, "mine\n")
    desk.write(ROUTER, "theirs\n")
    desk.push_by_hand()

    laptop.sync()
    laptop.sync()

    assert {laptop.text(ROUTER), *laptop.copies().values()} == {"mine\n", "theirs\n"}
    assert laptop.git("ls-files").splitlines() == ["Plan.md", ROUTER]
    assert laptop.git("show", f"origin/main:{ROUTER}") == "theirs"


@pytest.mark.usefixtures("tracked")
def test_a_copy_names_this_machine_as_its_commits_do(desk, laptop, monkeypatch):
    monkeypatch.setattr("platform.node", lambda: "laptop.example.org")
    laptop.set(sync_credentials="yes")
    laptop.write(ROUTER, "mine\n")
    desk.write(ROUTER, "theirs\n")
    desk.push_by_hand()

    laptop.sync()

    [copy] = laptop.copies()
    assert "(Conflicted copy laptop 2" in copy


@pytest.mark.usefixtures("tracked")
@pytest.mark.parametrize("answer", ["ask", "yes"])
def test_forgetting_a_tracked_one_neither_untracks_nor_adds(desk, answer):
    desk.set(sync_credentials=answer)
    desk.person(Forget(ROUTER, confirm=True))

    assert desk.sync().kept_back == [f"_trashed/{ROUTER}", ROUTER]
    assert desk.git("ls-files").splitlines() == ["Plan.md", ROUTER]


@pytest.mark.usefixtures("tracked")
def test_untracking_on_one_machine_deletes_it_on_none(desk, laptop):
    desk.git("rm", "--cached", ROUTER)
    desk.git("commit", "-m", "untrack")
    desk.sync()

    assert laptop.sync().kept_back == [ROUTER]
    assert laptop.text(ROUTER) == desk.text(ROUTER)


def test_one_committed_by_hand_is_not_pushed_unasked_even_if_deleted_since(desk, remote):
    desk.write("Key.md", TYPED)
    desk.git("add", ".")
    desk.git("commit", "-m", "add")
    desk.git("rm", "Key.md")
    desk.git("commit", "-m", "remove")

    with pytest.raises(CredentialsCommitted, match=r"Key\.md"):
        desk.sync()

    assert PASSWORD not in everything_in(remote)


@pytest.mark.usefixtures("tracked")
def test_the_preview_shows_what_would_go_and_changes_nothing(desk):
    desk.git("remote", "set-url", "origin", "https://me:p%40ss@127.0.0.1:1/notes.git?token=abc")
    desk.write("Committed.md", "text\n")
    desk.git("add", ".")
    desk.git("commit", "-m", "local")
    desk.write(".obsidian/data.json", '{"token": "ghp_' + "a1B2" * 9 + '"}')
    desk.write("Wifi.md", "password: hunter2hunter2\n")
    desk.write("Key.md", TYPED)
    before = everything_in(desk.top), desk.git("status", "--porcelain")

    preview = desk.person(Sync(preview=True))

    assert (preview.url, preview.branch) == ("https://127.0.0.1:1/notes.git", "main")
    assert (preview.commits, preview.files) == (1, ["Committed.md"])
    assert preview.with_secrets == preview.held == [".obsidian/data.json", "Wifi.md"]
    assert (preview.tracked_credentials, preview.kept_back) == ([ROUTER], ["Key.md"])
    assert (everything_in(desk.top), desk.git("status", "--porcelain")) == before


def test_what_only_a_credential_note_shows_stays_with_it(desk, remote):
    desk.write("credentials/codes.png", PASSWORD)
    desk.person(Save(title="Bank", kind="credentials", content="![](credentials/codes.png)"))
    desk.write("Pasted image 1.png", PASSWORD + "1")
    desk.write("files/Scan 2.pdf", PASSWORD + "2")
    desk.write("logo.png", "shared")
    desk.write("Open.md", "![[logo.png]]")
    links = "![[Pasted image 1.png|200]] [scan](../files/Scan%202.pdf) ![[logo.png]]"
    desk.write("me/Key.md", TYPED + links)

    assert "_assets/Bank/codes.png" in desk.sync().kept_back
    (desk.vault / "me/Key.md").unlink()
    desk.rescan()
    desk.sync()

    assert not [text for text in (PASSWORD, "Bank") if text in everything_in(remote)]
    assert desk.git("show", "origin/main:logo.png") == "shared"


def test_so_does_an_image_of_one_that_git_ignores(desk, remote):
    desk.set(sync_credentials="yes")
    desk.write(".gitignore", "credentials/\n")
    desk.write(ROUTER, "![[codes.png]]")
    desk.write("codes.png", PASSWORD)

    assert desk.sync().kept_back == ["codes.png"]
    assert PASSWORD not in everything_in(remote)


@pytest.mark.usefixtures("tracked")
def test_an_image_follows_a_tracked_one_after_a_yes(desk):
    desk.write(ROUTER, "![[codes.png]]")
    desk.write("codes.png", "picture")
    assert desk.sync().kept_back == ["codes.png", ROUTER]

    desk.set(sync_credentials="yes")

    assert desk.sync().kept_back == []
    assert desk.git("show", "origin/main:codes.png") == "picture"


@pytest.mark.parametrize("fate", ["forgotten", "renamed"])
def test_a_changelog_line_stays_back_after_its_note_has_gone(desk, remote, fate):
    desk.use("indexed")
    desk.write("me/Wifi.md", TYPED)
    line = f"- 2026-10-04 10:00 `me/Wifi.md` 写入 — {PASSWORD}\n"
    desk.write("CHANGELOG.md", desk.text("CHANGELOG.md") + line)
    desk.sync()

    place = "me/Network.md" if fate == "renamed" else "../Wifi.md"
    (desk.vault / "me/Wifi.md").rename(desk.vault / place)
    desk.rescan()
    desk.sync()
    desk.sync()

    assert PASSWORD not in everything_in(remote)


def test_a_changelog_is_screened_in_any_layout_and_as_a_conflict_copy(desk, remote):
    log = f"# Log\n\n- 2026-10-04 10:00 `me/credentials/Wifi.md` 写入 — {PASSWORD}\n"
    desk.write("CHANGELOG.md", log)
    desk.write("CHANGELOG.sync-conflict-20261004-100000-ABCDEFG.md", log)

    desk.sync()

    assert desk.git("show", "origin/main:CHANGELOG.md") == "# Log"
    assert PASSWORD not in everything_in(remote)


def test_the_preview_names_an_index_that_goes_once_rebuilt(desk):
    desk.use("indexed")

    shown = desk.person(Sync(preview=True)).files
    desk.sync()

    assert shown == sorted(desk.git("diff", "--name-only", "main~", "main").splitlines())


def test_a_renamed_credentials_folder_stays_on_its_machine(desk, remote):
    desk.write(ROUTER, "old\n")
    desk.sync()
    (desk.vault / "credentials").rename(desk.vault / "Logins")
    desk.rescan()
    desk.sync()
    desk.write("Logins/Bank.md", PASSWORD)

    assert "Logins/Bank.md" in desk.sync().kept_back
    assert PASSWORD not in everything_in(remote)
