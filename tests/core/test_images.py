import pytest

from cardkeep.core.requests import Decide, ListApprovals, Undo
from tests.support.systems import needs_links
from tests.support.vaults import Refused, snapshot


@pytest.fixture
def outside(tmp_path):
    for name in ("one.png", "two.png"):
        (tmp_path / name).write_bytes(name.encode())
    return tmp_path


def test_images_in_the_vault_are_copied_and_keep_their_size(keeper, agent):
    keeper.write("a/flow chart.png", b"first")
    keeper.write("b/flow chart.png", b"second")
    before = snapshot(keeper.vault)
    content = (
        "![[a/flow chart.png|300]] ![alt](b/flow%20chart.png) ![[a/flow chart.png]] "
        "`![[a/flow chart.png]]` ![](https://example.com/x.png) ![[gone.png|80]]"
    )

    saved = agent.save(title="Design", content=content)

    card = agent.read(title="Design")
    assert card["body"] == (
        "![[_assets/Design/flow chart.png|300]] ![alt](_assets/Design/flow%20chart-2.png) "
        "![[_assets/Design/flow chart.png]] "
        "`![[a/flow chart.png]]` ![](https://example.com/x.png) ![[gone.png|80]]"
    )
    assert [keeper.text(path) for path in card["attachments"]] == ["first", "second"]
    assert "gone.png was not found" in saved["warnings"][0]
    assert agent.save(title="Design", content=content)["action"] == "unchanged"
    keeper.person(Undo())
    assert snapshot(keeper.vault) == before


def test_the_persons_own_embeds_stay_as_they_are(keeper, agent):
    keeper.write("Pictures/cat.png", b"cat")
    keeper.write("Pets.md", "![[cat.png]]")
    agent.read(title="Pets")
    agent.update(title="Pets", content="![[cat.png]] is asleep.")
    assert keeper.text("Pets.md") == "![[cat.png]] is asleep."


def test_an_outside_image_is_copied_once_the_person_allows_it(keeper, agent, outside):
    saved = agent.save(title="Design", content=f"![]({outside}/one.png) ![[../two.png]]")
    assert len(saved["warnings"]) == 2
    assert not (keeper.vault / "_assets").exists()

    for request in keeper.person(ListApprovals()):
        keeper.person(Decide(request.id, True))

    body = agent.read(title="Design")["body"]
    assert body == "![](_assets/Design/one.png) ![[_assets/Design/two.png]]"
    assert keeper.text("_assets/Design/two.png") == "two.png"


@pytest.mark.parametrize(("policy", "copied"), [("always", True), ("never", False)])
def test_the_policy_can_answer_instead(keeper, agent, outside, policy, copied):
    keeper.set(import_images=policy)
    agent.save(title="Design", content=f"![]({outside}/one.png)")
    assert (keeper.vault / "_assets/Design/one.png").exists() == copied
    assert keeper.person(ListApprovals()) == []


@needs_links
def test_no_link_or_hidden_folder_lets_a_file_in(keeper, agent, outside):
    keeper.set(import_images="always", hidden_folders=["Private"])
    keeper.write("Private/scan.png", b"scan")
    (outside / "id_rsa").write_text("key")
    (keeper.vault / "key.png").symlink_to(outside / "id_rsa")
    (outside / "door.png").symlink_to(keeper.vault / "Private/scan.png")
    names = ("key.png", "scan.png", "private/scan.png", outside / "door.png")

    saved = agent.save(title="Design", content=" ".join(f"![[{name}]]" for name in names))

    assert ["not found" in warning for warning in saved["warnings"]] == [True] * 4
    assert agent.read(title="Design")["attachments"] == []
    assert not (keeper.vault / "_assets").exists()


def test_an_image_past_the_limit_is_named_and_left(keeper, agent):
    with keeper.write("big.png", b"").open("wb") as file:
        file.truncate(21 * 2**20)
    assert "20 MiB" in agent.save(title="Design", content="![[big.png]]")["warnings"][0]


def test_an_image_whose_request_lapsed_can_be_sent_again(keeper, agent, outside):
    embed = f"![]({outside}/one.png)"
    agent.save(title="Design", content=embed)
    agent.save(title="Design", content="More.")
    assert keeper.person(ListApprovals()) == []
    agent.save(title="Design", content=f"{embed} ![](/{'x' * 300}.png)")
    assert len(keeper.person(ListApprovals())) == 1


def test_an_update_copies_images_of_any_letter_case_and_nothing_else(keeper, agent):
    for name in ("shot.PNG", "paper.pdf"):
        keeper.write(name, name)
    keeper.write("Design.md", "Text.")
    others = "![[paper.pdf]] [[shot.PNG]] ![](data:image/png;base64,AA.png) ![](file:///a.png)"

    agent.update(title="Design", mode="str", find="Text.", content=f"![[shot.PNG]] {others}")

    assert keeper.text("Design.md") == f"![[_assets/Design/shot.PNG]] {others}"
    assert list(snapshot(keeper.vault / "_assets/Design")) == ["shot.PNG"]


def test_allowing_an_image_opens_no_credentials(keeper, agent, outside):
    keeper.write("credentials/Router.md", "rose horse")
    agent.save(title="Design", content=f"![]({outside}/one.png)")
    (request,) = keeper.person(ListApprovals())
    keeper.person(Decide(request.id, True))

    with pytest.raises(Refused, match=r"^protected"):
        agent.read(title="Router")


def test_declining_one_image_does_not_answer_for_another(keeper, outside):
    def ask(name):
        file = str(outside / name)
        return keeper.open_vault.approvals.ask("image", "Design.md", "tester", "pipe", detail=file)

    ask("one.png")
    (request,) = keeper.person(ListApprovals())
    keeper.person(Decide(request.id, False))

    assert (ask("one.png"), ask("two.png")) == ("declined", "pending")
