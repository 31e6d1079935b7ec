from pathlib import Path

import pytest

from cardkeep.api import Call
from cardkeep.api.operations import READ
from cardkeep.core.requests import Read, Save
from cardkeep.system.repository import find_repository
from tests.support.git import git as plain_git
from tests.support.vaults import Refused


def git(folder, *arguments):
    identity = ["-c", "user.name=Tester", "-c", "user.email=tester@example.invalid"]
    plain_git(folder, *identity, *arguments)


@pytest.fixture
def two(keeper):
    shop, blog = keeper.agent(project="shop"), keeper.agent(project="blog")
    shop.save(title="Test command", content="uv run pytest")
    blog.save(title="Test command", content="npm test")
    return shop, blog


def test_two_projects_each_have_their_own_card_of_one_title(keeper, two):
    shop, blog = two
    assert blog.save(title="test command", content="Add --watch.")["action"] == "appended"
    blog.update(title="Test command", mode="str", find="npm", content="pnpm")

    assert shop.read(title="Test command")["body"] == "uv run pytest"
    assert "pnpm test" in keeper.text("03-Knowledge/Test command (blog).md")
    assert "--watch" in blog.read(title="Test command")["body"]
    assert "pnpm" in shop.read(title="Test command", project="Blog")["body"]
    with pytest.raises(Refused, match="ambiguous"):
        keeper.agent().read(title="Test command")


def test_another_projects_card_changes_only_by_its_path(keeper):
    path = keeper.agent(project="shop").save(title="Deploy", content="By hand.")["path"]
    blog = keeper.agent(project="blog")

    with pytest.raises(Refused, match="belongs to the project shop"):
        blog.update(title="Deploy", mode="append", content="With rsync.")
    with pytest.raises(Refused, match="belongs to the project shop"):
        blog.save(title=path.removesuffix(".md"), content="With rsync.")
    assert keeper.agent().save(title="Deploy", content="Never on Fridays.")["action"] == "created"
    assert "rsync" not in keeper.text(path)
    assert blog.update(path=path, mode="append", content="With rsync.")["changed"] == ["body"]
    with pytest.raises(Refused, match="different cards"):
        blog.update(path=path, title="Backups", mode="append", content="Nightly.")


def test_this_projects_card_comes_before_one_that_all_see(keeper):
    shop = keeper.agent(project="shop")
    own = shop.save(title="Style", content="Tabs.", kind="projects")["path"]
    general = shop.save(title="Style", content="Short lines.", project="all")["path"]

    assert "project:" not in keeper.text(general)
    assert shop.save(title="Style", content="Single quotes.")["path"] == own
    blog = keeper.agent(project="blog")
    assert blog.save(title="Style", content="No emoji.")["path"] == general
    assert "all projects see it" in blog.text


@pytest.mark.parametrize(
    ("layout", "kind", "project"),
    [
        ("cards", "user", ""),
        ("cards", "user/health", ""),
        ("cards", "mistakes", "shop"),
        ("indexed", "me", ""),
        ("indexed", "life", ""),
        ("indexed", "work", "shop"),
    ],
)
def test_a_fact_about_the_user_belongs_to_no_project(keeper, layout, kind, project):
    keeper.set(layout=layout)
    saved = keeper.agent(project="shop").save(title="Fact", content="So it is.", kind=kind)
    assert saved["project"] == project
    assert ("project: shop" in keeper.text(saved["path"])) == bool(project)


def test_a_written_note_records_its_project_and_a_plain_note_does_not(keeper):
    shop = keeper.agent(project="shop")
    shop.save(title="Notes/Plain.md", content="Text.")
    keeper.set(layout="indexed")
    shop.write(path="work/Queue.md", text="It is arq.")

    assert keeper.text("Notes/Plain.md") == "Text.\n"
    assert "project: shop" in keeper.text("work/Queue.md")


def test_a_card_moved_among_the_users_facts_leaves_its_project(keeper):
    shop = keeper.agent(project="shop")
    shop.save(title="Allergy", content="Peanuts.")
    assert "project:" not in keeper.text(shop.update(title="Allergy", kind="user")["path"])


def test_a_link_by_title_leads_to_this_projects_card(keeper, two):
    _, blog = two
    blog.save(title="CI", content="It runs [[Test command]].", links=["Test command"])
    paths = {link["path"] for link in blog.read(title="CI")["links"]}
    assert paths == {"03-Knowledge/Test command (blog).md"}


def test_a_card_can_take_a_title_that_another_project_has(keeper):
    keeper.agent(project="shop").save(title="Deploy", content="By hand.")
    blog = keeper.agent(project="blog")
    blog.save(title="Publishing", content="With rsync.")
    renamed = blog.update(title="Publishing", mode="rename", newTitle="Deploy")
    assert renamed["path"] == "03-Knowledge/Deploy (blog).md"


def test_the_persons_card_gets_a_project_only_by_name(keeper, two):
    in_blog = Call(keeper.manager, cwd=str(keeper.checkout("blog")))
    assert READ.run(in_blog, Read(title="Test command")).body == "npm test"
    assert keeper.person(Save("Lint", "ruff")).project == ""
    assert keeper.person(Save("Test command", "cargo test", project="cli")).project == "cli"


def test_repositories_of_one_name_are_told_apart_by_their_owners(keeper):
    ours = keeper.checkout("a", "git@example.invalid:acme/api.git")
    theirs = keeper.checkout("b", "https://example.invalid/other/api")
    fork = keeper.checkout("c", "https://example.invalid/me/api.git")
    git(fork, "remote", "add", "upstream", "https://example.invalid/acme/api.git")

    def project_in(folder):
        return keeper.agent(cwd=folder).save(title="Port", content=f"In {folder.name}.")["project"]

    assert list(map(project_in, (ours, theirs, fork))) == ["api", "other/api", "api"]
    keeper.restart()
    assert list(map(project_in, (theirs, ours))) == ["other/api", "api"]


@pytest.mark.parametrize(
    ("address", "name", "owners"),
    [
        ("git@example.invalid:acme/shop.git", "shop", ("acme",)),
        ("ssh://git@example.invalid:2222/team/acme/shop.git/", "shop", ("acme",)),
        ("https://me:made-up@example.invalid/shop.git", "shop", ()),
        ("https://example.invalid/acme/web/_git/shop", "shop", ("web",)),
        ("C:\\repos\\商店.git", "商店", ("repos",)),
        ("../shop/.git", "shop", ()),
    ],
)
def test_a_repository_is_named_by_its_remote(keeper, address, name, owners):
    folder = keeper.checkout("checkout", address)
    assert find_repository(str(folder))[1:] == (name, owners)


def test_worktrees_and_subfolders_share_their_repositorys_project(keeper):
    main = keeper.checkout("shop")
    git(main, "commit", "--allow-empty", "-m", "Start")
    git(main, "worktree", "add", "../fix-login")
    deep = main.parent / "fix-login" / "src"
    deep.mkdir()
    assert keeper.agent(cwd=deep).save(title="A", content="One.")["project"] == "shop"


def test_the_home_folder_and_the_vault_are_no_projects(keeper):
    (downloads := Path.home() / "Downloads").mkdir(parents=True, exist_ok=True)
    for number, folder in enumerate((Path.home(), keeper.vault)):
        git(folder, "init")
        cwd = downloads if folder == Path.home() else folder
        assert keeper.agent(cwd=cwd).save(title=f"Fact {number}", content="So.")["project"] == ""


def test_a_save_by_the_whole_path_does_not_land_in_another_projects_card(keeper):
    path = keeper.agent(project="shop").save(title="Deploy", content="By hand.")["path"]
    blog = keeper.agent(project="blog")

    with pytest.raises(Refused, match="belongs to the project shop"):
        blog.save(title=path, content="With rsync.")
    assert "rsync" not in keeper.text(path)
    assert blog.save(title=path, content="With rsync.", project="shop")["action"] == "appended"


def test_a_file_name_with_or_without_the_project_means_this_projects_card(keeper):
    shop, blog = keeper.agent(project="shop"), keeper.agent(project="blog")
    shop.save(title="Deploy", content="By hand.")
    path = blog.save(title="Deploy", content="With rsync.")["path"]

    assert blog.save(title="Deploy (blog)", content="Not on Fridays.")["path"] == path
    assert blog.read(title="Deploy.md")["path"] == path
    assert shop.save(title="Deploy (blog)", content="Ask first.")["action"] == "created"


def test_a_hidden_card_does_not_confirm_a_projects_name(keeper):
    keeper.write("Private/Plan.md", "---\nformatVersion: 1\nproject: SecretProj\n---\nSo.\n")
    keeper.set(hidden_folders=("Private",))
    assert (
        keeper.agent().save(title="A", content="B.", project="SECRETPROJ")["project"]
        == "SECRETPROJ"
    )
