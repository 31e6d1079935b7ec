import pytest

from tests.support.vaults import Refused, snapshot

A, B = "03-Knowledge/Rain.md", "03-Knowledge/Flood： why？.md"


@pytest.fixture(autouse=True)
def cards(agent):
    agent.save(title="Rain", content="It rained.")
    agent.save(title="Flood: why?", content="> As [[Rain]] says, it was wet.")


def test_a_directed_link_is_written_on_both_cards(keeper, agent):
    agent.save(title="Mud", content="Brown.")

    linked = agent.link(source="Flood: why?", target="Mud", type="causes", description="silt\nleft")

    assert linked == {
        "source": "Flood: why?",
        "target": "Mud",
        "type": "causes",
        "status": "created",
        "state": "done",
        "next": "",
    }
    assert "{target: Mud, type: causes, weight: 0.7, description: silt left}" in keeper.text(B)
    assert keeper.text(B).endswith("\n\n> causes: [[Mud]] (silt left)\n")
    mud = keeper.text("03-Knowledge/Mud.md")
    assert "direction: incoming" in mud
    assert mud.endswith("> caused_by: [[Flood： why？|Flood: why?]] (silt left)\n")
    assert [link["path"] for link in agent.read(title="Mud")["links"]] == [B]
    assert "(caused_by)" in agent.text


def test_a_quotation_is_never_taken_for_our_line(keeper, agent):
    agent.link(source="Rain", target="Flood: why?")
    agent.link(source="Rain", target="Flood: why?", remove=True)
    assert agent.read(path=B)["body"] == "> As [[Rain]] says, it was wet."


def test_linking_again_keeps_resets_or_turns(keeper, agent):
    def link(source="Rain", target=B, **more):
        return agent.link(source=source, target=target, **more)["status"]

    link(type="causes", weight=0.9, description="why")
    assert link(type="causes") == "already-linked"
    assert link(type="explains") == "updated"
    assert "type: explains, weight: 0.7, description: ''" in keeper.text(A)
    assert link(B, "Rain", type="explains") == "updated"
    assert ("direction" in keeper.text(A), "direction" in keeper.text(B)) == (True, False)
    assert keeper.text(A).count("[[") == 1


def test_unlinking_gives_back_the_bytes(keeper, agent):
    keeper.write("Plain.md", "Text.\r\n")
    before = snapshot(keeper.vault)
    agent.link(source="Rain", target="Plain", type="part_of")

    assert agent.link(source="Plain", target="Rain", remove=True)["status"] == "removed"

    assert snapshot(keeper.vault) == before
    assert agent.link(source="Plain", target="Rain", remove=True)["status"] == "not-linked"


def test_a_namesake_is_linked_with_its_folder(keeper, agent):
    keeper.write("Work/Plan.md", "Work.")
    keeper.write("Homework/Plan.md", "Home.")
    agent.link(source="Rain", target="Homework/Plan")
    assert "[[Homework/Plan|Plan]]" in keeper.text(A)
    assert [link["path"] for link in agent.read(path=A)["links"]] == ["Homework/Plan.md"]


@pytest.mark.parametrize(
    ("arguments", "refusal"),
    [
        ({"target": "rain"}, "invalid: "),
        ({"target": "Snow"}, "not_found: .*Snow"),
        ({"type": "likes"}, "invalid: type"),
        ({"weight": 2}, "invalid: .*weight"),
        ({"target": "Broken"}, "unreadable: Broken.md"),
    ],
)
def test_a_refused_link_touches_neither_card(keeper, agent, arguments, refusal):
    keeper.write("Broken.md", "---\ntags:\n\t- a\n---\nText.")
    before = snapshot(keeper.vault)
    with pytest.raises(Refused, match=f"^{refusal}"):
        agent.link(**{"source": "Rain", "target": B} | arguments)
    assert snapshot(keeper.vault) == before
