"""What an agent learns of a card's conflict copy."""

import pytest

COPY = "Notes/Router (Conflicted copy desk 202603011200).md"
TOKEN = "ghp_" + "a1B2" * 9


@pytest.fixture
def agent(keeper):
    keeper.write("Notes/Router.md", "The router.\n\nIt is in the hall.\n")
    agent = keeper.agent()
    agent.search(query="router")
    assert "conflict" not in agent.text
    keeper.write(COPY, f"The router.\n\nIt is in the attic, 在阁楼上.\n\ntoken {TOKEN}\n")
    return agent


def test_a_read_and_a_hit_name_the_copy_and_quote_what_differs(agent):
    for call in (lambda: agent.read(title="Router"), lambda: agent.search(query="hall")):
        call()
        assert f"{COPY}, which is not searched, says instead: “It is in the attic" in agent.text
        assert TOKEN not in agent.text


@pytest.mark.parametrize(
    ("query", "named"), [("attics", 1), ("阁楼", 1), ("cellar", 0), (TOKEN, 0)]
)
def test_a_search_says_where_text_is_that_only_a_copy_has(agent, query, named):
    assert agent.found(query) == []
    assert agent.text.count(COPY) == named


@pytest.mark.parametrize("guard", ["hidden", "credential", "settled"])
def test_a_guarded_or_deleted_copy_is_not_told_of(keeper, agent, guard):
    if guard == "hidden":
        keeper.set(hidden_folders=["Notes"])
    elif guard == "credential":
        keeper.write("Notes/Router.md", "---\ntype: credential\n---\nThe router.\n")
    else:
        (keeper.vault / COPY).unlink()
        keeper.rescan()

    agent.search(query="attic")

    assert "Router" not in agent.text
