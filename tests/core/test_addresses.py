"""Hits, links and Obsidian addresses name a card in every tool."""

from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardkeep.core.addresses import Address, readings
from tests.support.vaults import Refused

PATH = "Home/Work/My kitchen.md"
BODY = "## Budget\n300\n\n## Old notes\nThe wall stays. ^wall\n\n### Door\nOak."


@pytest.fixture
def kitchen(keeper):
    keeper.set(approve_rewrites=False)
    return keeper.write(PATH, BODY)


def test_each_form_reads_what_it_names(kitchen, agent):
    agent.search(query="wall")
    hit = agent.text[agent.text.index(f"- {PATH}") :]
    for name, text in {
        hit: BODY,
        hit.splitlines()[0][2:]: BODY,
        f"{PATH}:5": BODY,
        f"`{PATH}:5-7`": BODY,
        f"{PATH} My kitchen": BODY,
        f"{kitchen}:5": BODY,
        "![[My kitchen]]": BODY,
        "My%20kitchen.md": BODY,
        "My kitchen#Budget": "300",
        "my kitchen.md#budget": "300",
        "My kitchen#^wall": "The wall stays. ^wall",
        "My kitchen#Old notes#Door": "Oak.",
        "[[My kitchen#Budget|the money]]": "300",
        "[[My kitchen#Budget\\|in a table]]": "300",
        "[[My kitchen # Budget]]": "300",
        "![[Work/My kitchen#Door]]": "Oak.",
        "[a [b]](../Work/My%20kitchen.md#Old%20notes#Door)": "Oak.",
        '[a](<My kitchen.md#Budget> "Costs")': "300",
        f"obsidian://open?vault=vault&file={quote('My kitchen#^wall')}": "The wall stays. ^wall",
        f"[a](obsidian://open?path={quote(str(kitchen), safe='')})": BODY,
        f"obsidian://vault/vault/{quote(PATH)}": BODY,
        "obsidian://adv-uri?vault=vault&filepath=My%20kitchen.md&heading=Budget": "300",
    }.items():
        for parameter in ("title", "path"):
            card = agent.read(**{parameter: name})
            assert (card["path"], card["body"], card["warnings"]) == (PATH, text, []), name


@pytest.mark.parametrize("title", ["C# tips", "C#Basics", "C.md:12", "[[C]]", "[C](C.md)", "C%20"])
def test_a_real_title_wins(keeper, agent, title):
    keeper.write("C.md", "## Basics\nPointers.")
    keeper.write("Real.md", f"---\ntitle: '{title}'\n---\n## Setup\nThe SDK.")
    assert agent.read(title=title)["path"] == "Real.md"
    assert agent.read(title=f"{title}#Setup")["body"] == "The SDK."
    assert agent.update(title=title, content="New.")["path"] == "Real.md"
    assert keeper.text("Real.md").rstrip().endswith("---\nNew.")


@pytest.mark.parametrize("title", ["C# tips", "C #12", "C#12", "C.md conventions", "C#1.md"])
def test_a_title_that_no_card_has_means_no_other_card(keeper, agent, title):
    keeper.write("C.md", "Pointers.")
    with pytest.raises(Refused, match=r"^not_found"):
        agent.read(title=title)
    with pytest.raises(Refused, match=r"^not_found"):
        agent.forget(title=title)
    with pytest.raises(Refused, match=r"^not_found"):
        agent.update(title=title, mode="append", content="More.")


def test_a_link_beats_a_card_whose_name_is_its_slug(kitchen, keeper, agent):
    keeper.write("My-kitchen-Budget.md", "Another.")
    assert agent.read(title="My kitchen#Budget")["path"] == PATH


def test_no_form_reaches_a_hidden_card(kitchen, keeper, agent):
    keeper.set(hidden_folders=["Home"])
    for name in (f"{PATH}:1", "[[Work/My kitchen]]", f"obsidian://open?path={quote(str(kitchen))}"):
        with pytest.raises(Refused, match=r"^not_found"):
            agent.read(title=name)


def test_a_hit_with_a_masked_name_can_be_read(keeper, agent):
    keeper.write("Router password=hunter2Xy9q.md", "Reboot it monthly.")
    (hit,) = agent.search(query="reboot")["results"]
    assert "hunter2" not in hit["path"]
    assert agent.read(titles=[f"{hit['path']}:1"])["body"] == "Reboot it monthly."


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_hit_in_a_long_note_opens_near_its_line(keeper, agent, line_end):
    data = "![](data:image/png;base64," + "\n".join(["QUJD" * 60] * 300) + ")"
    lines = ["---", "tags: [a]", "---", data, *["Rain again."] * 3000, "A zebra.", *["Sun."] * 5000]
    keeper.write("Log.md", "\n".join(lines).replace("\n", line_end))
    (hit,) = agent.search(query="zebra")["results"]

    card = agent.read(path=f"Log.md:{hit['line']}")

    assert 100 < card["body"].index("A zebra.") < 600
    assert (
        agent.read(path=f"Log.md:{hit['line']}", offset=card["next_offset"])["next_offset"] is None
    )
    with pytest.raises(Refused, match=r"^conflict"):
        agent.update(title="Log", content="The start was never shown.")


@pytest.mark.parametrize("parameter", ["title", "path"])
def test_an_update_of_a_section_link_changes_only_that_section(kitchen, agent, parameter):
    agent.read(title="My kitchen")
    agent.update(**{parameter: "My kitchen#Budget"}, content="400")
    agent.update(**{parameter: "[[My kitchen#Budget]]"}, mode="append", content="With tax.")
    agent.update(**{parameter: "My kitchen#^wall"}, content="The wall goes.")
    agent.update(**{parameter: "My kitchen#Door"}, mode="str", find="Oak", content="Ash")
    expected = (
        BODY.replace("300", "400\n\nWith tax.").replace("stays", "goes").replace("Oak", "Ash")
    )
    assert kitchen.read_text().strip() == expected


def test_a_section_of_today_starts_the_daily_note(keeper, agent):
    path = agent.update(title="today#Log", mode="append", content="Sailed.")["path"]
    assert keeper.text(path).strip() == "## Log\nSailed."


def test_link_and_forget_take_a_hit_or_a_link(kitchen, keeper, agent):
    keeper.write("Bank.md", "Loan.")
    agent.link(source="Bank.md:1", target="[[My kitchen#Budget]]")
    assert agent.forget(title="My kitchen#^wall")["path"] == PATH
    assert agent.read(title="Bank")["backlinks"] == [PATH]


def test_what_would_reach_beyond_the_section_or_the_vault_is_refused(kitchen, agent):
    name, elsewhere = "My kitchen#Budget", "obsidian://open?vault=Office&file=My%20kitchen"
    assert "Office" in agent.read(title=elsewhere)["warnings"][0]
    for tool, arguments in (
        (agent.update, {"title": name, "mode": "rename", "newTitle": "Costs"}),
        (agent.update, {"title": name, "mode": "section", "section": "Door", "content": "A."}),
        (agent.save, {"title": "Costs", "content": "500", "replaces": [name]}),
        (agent.forget, {"title": name, "permanent": True}),
        (agent.update, {"title": elsewhere, "content": "New."}),
    ):
        with pytest.raises(Refused, match=r"names a section|vault Office"):
            tool(**arguments)
    assert kitchen.read_text() == BODY


PIECES = [
    "[",
    "]",
    "[[",
    "]]",
    "(",
    ")",
    "#",
    "^",
    "|",
    "!",
    "%",
    "%20",
    ".md",
    ":1",
    " ",
    "/",
    "a",
]


@settings(derandomize=True, database=None, max_examples=300)
@given(st.lists(st.sampled_from([*PIECES, "obsidian://", "?file=", "`", "<", ">"]), min_size=1))
def test_any_text_is_first_read_as_it_stands(pieces):
    text = "".join(pieces)
    first, *others = readings(text)
    assert first == Address(text)
    assert all(address.name and len(address.name) < len(text) for address in others)
