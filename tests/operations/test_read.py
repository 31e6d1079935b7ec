"""Which files are cards, which one a name means, and what a read shows of it."""

import re

import pytest

from cardkeep.core.requests import ListActivity, Read
from cardkeep.core.room import PAGE
from cardkeep.notes.values import today
from cardkeep.server.wording import text_of
from cardkeep.vault.folder import Folder
from tests.support.vaults import Refused


def test_every_markdown_file_is_a_card_outside_dot_folders_and_cardkeeps_own(keeper, agent):
    cards = {"Root.md", "Work/LOUD.MD", "Work/_old/_draft.md", "a/b/c/d/e/f/g/h/i/j/Deep.md"}
    others = {"user.md", ".Dot.md", "Work/.old/A.md", "_trashed/B.md", "_assets/C.md", "Work/D.txt"}
    for path in cards | others:
        (keeper.vault / path).parent.mkdir(parents=True, exist_ok=True)
        (keeper.vault / path).write_text("---\nkind: 07-Tools\n---\nZebra.")

    hits = agent.search(query="zebra")["results"]

    assert {hit["path"] for hit in hits} == cards
    assert {hit["kind"] for hit in hits} == {"", "Work", "a"}
    assert agent.stats()["total"] == len(cards)
    assert agent.read(title="loud")["title"] == "LOUD"


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("Tea", "1.md"),
        ("TEA", "2.md"),
        ("COFFEE", "3.md"),
        ("milk", "Milk.md"),
        ("Oat milk", "Oat-milk.md"),
        ("[[Milk|white]]", "Milk.md"),
    ],
)
def test_a_name_means_a_title_then_a_file_an_alias_or_a_slug(keeper, agent, name, path):
    keeper.write("1.md", "---\ntitle: Tea\n---\n")
    keeper.write("2.md", "---\ntitle: TEA\n---\n")
    keeper.write("3.md", "---\naliases: [Tea, coffee, milk]\n---\n")
    keeper.write("Milk.md", "---\ntitle: Dairy\n---\n")
    keeper.write("Oat-milk.md", "")
    assert agent.read(title=name)["path"] == path


def test_the_path_wins_over_the_title_and_one_is_needed(keeper, agent):
    keeper.write("Tea.md", "Green.")
    file = keeper.write("Milk.md", "White.")

    assert agent.read(title="Tea", path=str(file))["path"] == "Milk.md"
    assert agent.text.startswith('<card path="Milk.md"')
    assert agent.text.endswith("\nWhite.\n</card>")
    with pytest.raises(Refused, match=r"^invalid"):
        agent.read()


def test_a_miss_names_three_near_titles_and_no_deleted_one(keeper, agent):
    for number in range(5):
        keeper.write(f"Release plan {number}.md", "Text.")
    keeper.write("Release plans.md", "---\nstatus: deleted\n---\nText.")
    with pytest.raises(Refused, match=r"Near titles: (Release plan \d(; |\.$)){3}$"):
        agent.read(title="Release plan")


def test_attachments_are_the_embedded_files_that_exist(keeper, agent):
    image = keeper.write("Work/shots/a.png", b"a")
    keeper.write("Work/Plan.md", "![](shots/a.png) ![](shots/gone.png) `![[a.png]]`")
    card = agent.read(title="Plan")
    assert (card["attachments"], card["links"]) == ([str(image)], [])


def test_statistics_and_reading_agree_on_which_links_are_dead(keeper, agent):
    keeper.write("Root.md", "---\naliases: [Base]\n---\n")
    keeper.write("Work/Plan.md", "[[root]] [[Base]] [[Work/Root]] [[Gone#top|it]]")

    dead = [link["target"] for link in agent.read(title="Plan")["links"] if not link["path"]]

    assert dead == [link["target"] for link in agent.stats()["dead_links"]] == ["Work/Root", "Gone"]


def test_long_lists_in_the_statistics_are_cut_with_their_counts(keeper, agent):
    keeper.write("Hub.md", " ".join(f"[[Gone {number}]]" for number in range(70)))
    stats = agent.stats()
    assert (len(stats["dead_links"]), stats["counts"]["dead_links"]) == (50, 70)
    assert "and 40 more" in agent.text


@pytest.mark.parametrize("layout", ["cards", "indexed"])
def test_a_call_opens_no_card_but_its_own(keeper, agent, monkeypatch, layout):
    keeper.set(layout=layout)
    for name in ("Tea", "Milk", "Sugar"):
        keeper.write(f"{name}.md", "Breakfast.")
    keeper.restart()  # So that no late event of the watcher has them read again.
    agent = keeper.agent()
    agent.stats()
    opened, read = set(), Folder.read
    monkeypatch.setattr(Folder, "read", lambda *a, **k: opened.add(a[1]) or read(*a, **k))

    assert agent.search(query="breakfast")["total"] == agent.stats()["total"] == 3
    agent.read(title="Tea")
    agent.save(title="Tea", content="Green.")
    with pytest.raises(Refused, match=r"^not_found"):
        agent.read(title="Milky")

    assert opened & {"Tea.md", "Milk.md", "Sugar.md"} == {"Tea.md"}


def test_a_long_note_starts_with_an_outline_within_the_page(keeper, agent):
    keeper.write("Manual.md", "## Start\n" + "word " * 4000 + "\n\n### Warranty\nTwo years.\n")

    card = agent.read(title="Manual")

    assert [each["heading"] for each in card["outline"]] == ["## Start", "### Warranty"]
    assert agent.text.index("Warranty") < agent.text.index("word")
    assert len(card["body"]) + len("## Start### Warranty") < PAGE
    last = agent.read(title="Manual", offset=card["outline"][1]["offset"])
    assert (last["body"], "outline" in last) == ("### Warranty\nTwo years.", False)


def test_an_outline_of_many_headings_spans_the_note_at_the_highest_levels(keeper, agent):
    days = "".join(f"## Day {n}\n### Morning\n{'Rain. ' * 20}\n" for n in range(500))
    keeper.write("Diary.md", f"# Diary\n{days}")
    card = agent.read(title="Diary")
    names = [each["heading"] for each in card["outline"]]
    assert (len(names), names[0], names[-1]) == (80, "# Diary", "## Day 499")
    assert ("### Morning" in names, card["headings_left_out"]) == (False, 921)


def test_titles_reads_several_cards_and_names_those_that_fail(keeper, agent):
    keeper.set(hidden_folders=["Journal"])
    keeper.write("Tea, green.md", "Sencha.")
    keeper.write("Milk.md", "## Oat\nCreamy.\n\n## Soy\nThin.")
    keeper.write("Journal/Day.md", "Private.")
    keeper.write("credentials/Bank.md", "Vault code.")

    found = agent.read(titles=["Gone", "Tea, green", "Milk#Oat", "Day", "Bank", "[[Tea, green]]"])

    assert [card["body"] for card in (found, *found["more"])] == ["Sencha.", "Creamy."]
    assert [(each["title"], each["code"]) for each in found["unread"]] == [
        ("Gone", "not_found"),
        ("Day", "not_found"),
        ("Bank", "protected"),
    ]
    assert re.search(r"Sencha.*Creamy.*Not read: Gone", agent.text, re.S)
    with pytest.raises(Refused, match=r"^not_found.*Gone.*Lost"):
        agent.read(titles=["Gone", "Lost"])


def test_several_cards_share_a_page_and_only_whole_ones_count_as_seen(keeper, agent):
    keeper.set(approve_rewrites=False)
    for name, words in (("Long", 3000), ("Short", 100), ("Longer", 5000)):
        keeper.write(f"{name}.md", "word " * words)

    found = agent.read(titles=["Long", "Short", "Longer"])

    assert PAGE * 0.9 < len(agent.text) <= PAGE
    assert agent.update(title="Short", content="New.")["changed"]
    agent.read(title="Longer", offset=found["more"][1]["next_offset"] + 4000)
    with pytest.raises(Refused, match=r"^conflict"):
        agent.update(title="Longer", content="New.", version=found["more"][1]["version"])
    agent.read(title="Long", offset=found["next_offset"])
    assert agent.update(title="Long", content="New.")["changed"]


def test_cards_that_do_not_fit_the_page_are_named_and_not_seen(keeper, agent):
    names = [f"Card {number}" for number in range(50)]
    for name in names:
        keeper.write(f"{name}.md", name + " word" * 70)
    found = agent.read(titles=names)
    assert len(agent.text) <= PAGE
    assert len(found["more"]) + len(found["unread"]) == 49
    with pytest.raises(Refused, match=r"^conflict"):
        agent.update(title=found["unread"][0]["title"], content="New.")


def test_depth_sums_up_linked_cards_without_counting_them_as_seen(keeper, agent):
    keeper.set(hidden_folders=["Journal"])
    keeper.write("Hub.md", "[[Boat]] ![[Sail]] [[Day]] [[Bank]] [[Gone]] [[Hub]]")
    keeper.write("Boat.md", "---\nsummary: A sloop.\n---\nSee [[Harbour]].")
    keeper.write("Sail.md", "# Sail\n**Canvas**, white.\n\npassword: hunter2Xy9!q")
    keeper.write("Harbour.md", "---\nexpires: 2020-01-01\n---\nBerth 4. [[Town]]")
    keeper.write("Town.md", "Too far.")
    keeper.write("Fan.md", "Likes [[Hub]].")
    keeper.write("Journal/Day.md", "Private. [[Town]] [[Hub]]")
    keeper.write("credentials/Bank.md", "Vault code. [[Town]]")

    assert "linked" not in agent.read(title="Hub")
    near = agent.read(title="Hub", depth=1)["linked"]
    assert [card["path"] for card in near] == ["Boat.md", "Sail.md", "Fan.md"]
    agent.read(title="Hub", depth=2)

    assert "- Boat.md: A sloop.\n- Sail.md: Canvas, white." in agent.text
    assert "- Harbour.md (via Boat.md, expired): Berth 4." in agent.text
    assert not re.search("Private|Vault code|hunter2|Too far", agent.text)
    with pytest.raises(Refused, match=r"^conflict"):
        agent.update(title="Fan", content="New.")


def test_depth_is_bounded_and_shows_a_memorys_latest_addition(keeper, agent):
    agent.save(title="Database", content="MongoDB.")
    agent.save(title="Database", content="Moved to PostgreSQL.")
    for number in range(60):
        keeper.write(f"N{number}.md", "word " * 500)
    links = " ".join(f"[[N{number}]]" for number in range(60))
    keeper.write("Hub.md", f"[[Database]] {links} {'word ' * 4000}")

    card = agent.read(title="Hub", depth=2)

    assert ": MongoDB.\n  Latest: Moved to PostgreSQL." in agent.text
    assert len(card["linked"]) + card["linked_left_out"] == 61
    assert len(agent.text) < PAGE + 500


def test_a_read_starts_by_saying_that_a_card_is_no_longer_true(keeper, agent):
    agent.save(title="Celery", content="The queue is Celery.", project="shop")
    agent.save(title="RQ", content="It is RQ.", replaces=["Celery"], project="shop")
    last = agent.save(title="Arq", content="It is arq.", replaces=["RQ"], project="shop")["path"]
    keeper.write("Offer.md", "---\nexpires: 2020-01-31\n---\nHalf price.")
    keeper.write("Lease.md", "---\nexpires: 2999-01-31\n---\nTwo rooms.")

    card = agent.read(title="Celery")
    assert (card["successor"], card["project"]) == (last, "shop")
    assert agent.text.splitlines()[1].startswith(f"SUPERSEDED by {last}")
    assert "project: shop" in agent.text
    assert agent.read(title="Offer")["expired"]
    assert agent.text.splitlines()[1] == "EXPIRED: this held only until 2020-01-31."
    assert "expired" not in agent.read(title="Lease")
    assert "expires: 2999-01-31" in agent.text


def test_a_read_names_the_writer_and_time_of_each_addition(keeper, agent):
    keeper.agent("first").save(title="Peanuts", content="Allergic.")
    keeper.agent("second").save(title="Peanuts", content="No longer.")
    agent.read(title="Peanuts")
    assert re.search(rf'"source": "first".*second · {today()}T.*\nNo longer', agent.text, re.S)


def test_the_person_gets_several_cards_whole(keeper):
    keeper.write("Tea.md", "With [[Sugar]]. " + "word " * 5000)
    keeper.write("Milk.md", "White.")
    keeper.write("Sugar.md", "Sweet.")
    found = keeper.person(Read(titles=("Tea", "Milk"), depth=1))
    text = text_of(found, for_agent=False)
    assert text.count("word") == 5000
    assert text.endswith("==> Milk.md <==\nWhite.\n\nLinked cards, in short:\n- Sugar.md: Sweet.")


def test_the_cards_that_depth_shows_enter_the_record_of_access(keeper, agent):
    keeper.write("Boat.md", "See [[Sail]].")
    keeper.write("Sail.md", "Torn.")
    agent.read(title="Boat", depth=1)
    uses = keeper.person(ListActivity())
    assert {card for use in uses if use.action == "read" for card in use.cards} == {
        "Boat.md",
        "Sail.md",
    }
