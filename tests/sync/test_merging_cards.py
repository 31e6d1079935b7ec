"""Agents on several machines write the same cards."""

import random
import re
from itertools import cycle

import pytest

from cardkeep.core.requests import Forget
from tests.support.sizes import size
from tests.support.systems import needs_shell
from tests.sync.passes import edit_while_merging, settle


def agree(*machines):
    """Settle, and give the files that all then have. None is a conflict copy."""
    settle(*machines)
    first, *others = (machine.files() for machine in machines)
    assert all(other == first for other in others)
    assert not machines[0].copies()
    assert not any(machine.git("status", "--porcelain") for machine in machines)
    return first


def long_fact(word):
    return f"{word} " + "and so on " * 20


def test_one_title_made_on_both_becomes_one_card(desk, laptop):
    for machine, word, titles in (
        (
            desk,
            "alpha",
            [("Tea", ""), ("Green Rice", ""), ("Port", "tools"), ("Host", "projects/a")],
        ),
        (laptop, "omega", [("Tea", ""), ("green rice", ""), ("Port", ""), ("Host", "projects/b")]),
    ):
        for title, kind in titles:
            machine.agent().save(title=title, kind=kind, content=f"{title} {word}.", tags=[word])
    laptop.write("See.md", "[[03-Knowledge/Port]]\n")

    files = agree(desk, laptop)

    joined = ["03-Knowledge/Green Rice.md", "03-Knowledge/Tea.md", "07-Tools/Port.md"]
    apart = ["02-Projects/a/Host.md", "02-Projects/b/Host.md"]
    assert sorted(files) == [*apart, *joined, "Plan.md", "See.md"]
    assert all(re.search("alpha.\n\n.*omega.\n", files[path]) for path in joined)
    assert "kind: 07-Tools\ntitle: Port\ntags: [alpha, omega]" in files["07-Tools/Port.md"]
    assert files["See.md"] == "[[07-Tools/Port]]\n"


def test_one_title_in_two_projects_stays_two_cards(desk, laptop):
    desk.agent(project="shop").save(title="Setup", content="Use aardvark.")
    laptop.agent(project="blog").save(title="Setup", content="Use buffalo.")
    laptop.agent(project="blog").save(title="Deploy", content="After [[Setup]].")
    # Here each machine has both projects' cards, under each other's file names.
    for machine, projects in ((desk, ["shop", "blog"]), (laptop, ["blog", "shop"])):
        for project in projects:
            machine.agent(project=project).save(title="Ports", content=f"{project} {id(machine)}")

    files = agree(desk, laptop)

    assert desk.agent().found("aardvark") == ["03-Knowledge/Setup.md"]
    assert desk.agent().found("buffalo") == ["03-Knowledge/Setup (blog).md"]
    assert "[[Setup (blog)]]" in files["03-Knowledge/Deploy.md"]
    ports = {
        path: re.findall(r"(\w+) \d+\n", text) for path, text in files.items() if "Ports" in path
    }
    assert ports == {
        "03-Knowledge/Ports.md": ["shop"] * 2,
        "03-Knowledge/Ports (blog).md": ["blog"] * 2,
    }


@needs_shell
def test_an_edit_during_the_merge_follows_a_card_that_makes_way(desk, laptop, tmp_path):
    desk.agent(project="shop").save(title="Setup", content="Use aardvark.")
    desk.sync()
    laptop.agent(project="blog").save(title="Setup", content="Use buffalo.")
    edit_while_merging(laptop, tmp_path, "echo Late. >> 03-Knowledge/Setup.md")

    files = agree(laptop, desk)

    assert files["03-Knowledge/Setup.md"].endswith("aardvark.\n")
    assert files["03-Knowledge/Setup (blog).md"].endswith("buffalo.\nLate.\n")


def test_new_kinds_keep_one_folder_and_one_number_each(desk, laptop):
    for machine, kinds in ((desk, ["recipes", "travel"]), (laptop, ["garden", "recipes"])):
        for kind in kinds:
            machine.agent().save(title=f"{kind} {kinds[0]}", kind=kind, content="Text.")

    files = agree(desk, laptop)

    assert sorted(files)[:-1] == [
        "09-Recipes/recipes garden.md",
        "09-Recipes/recipes recipes.md",
        "10-Travel/travel recipes.md",
        "11-Garden/garden garden.md",
    ]
    assert "kind: 11-Garden" in files["11-Garden/garden garden.md"]


def test_a_card_does_not_leave_a_hidden_folder_to_join_another(desk, laptop):
    desk.agent().save(title="Salary", kind="recipes", content="Open.")
    laptop.agent().save(title="Salary", kind="diary", content="A hidden walrus.")
    laptop.set(hidden_folders=["09-Diary"])

    settle(desk, laptop)

    assert "walrus" in laptop.text("09-Diary/Salary.md")
    assert laptop.agent().found("walrus") == []


def test_an_addition_to_a_card_that_was_replaced_or_renamed_is_found(desk, laptop):
    for title in ("Old", "Draft"):
        desk.agent().save(title=title, content=f"About {title}.")
    settle(desk, laptop)
    desk.agent().save(title="New", content="The successor.", replaces=["Old"])
    desk.agent().update(title="Draft", mode="rename", newTitle="Final")
    desk.agent().save(title="Final", content="A camel.")
    laptop.agent().save(title="Old", content="An aardvark.")
    laptop.agent().save(title="Draft", content="A buffalo.")

    files = agree(desk, laptop)

    assert re.search('status: superseded.*"..New.."', files["03-Knowledge/Old.md"], re.S)
    assert "03-Knowledge/Old.md" in desk.agent().found("aardvark")
    assert desk.agent().found("buffalo") == desk.agent().found("camel") == ["03-Knowledge/Final.md"]
    assert "03-Knowledge/Draft.md" not in files


def test_a_memory_that_fills_up_on_both_has_each_fact_once(desk, laptop):
    for machine in (desk, laptop):
        machine.set(soft_limit=1000, hard_limit=1000)
    words = [f"fact{number}x" for number in range(20)]
    for word in words[:4]:
        desk.agent().save(title="Log", content=long_fact(word))
    settle(desk, laptop)
    for number, word in enumerate(words[4:]):
        (desk if number % 3 else laptop).agent().save(title="Log", content=long_fact(word))

    files = agree(desk, laptop)

    assert sorted(re.findall(r"fact\d+x", "".join(files.values()))) == sorted(words)
    assert laptop.agent().save(title="Log", content="One more.")["action"] == "appended"


def test_a_forgotten_memory_that_was_added_to_stays_with_its_parts(desk, laptop):
    desk.set(soft_limit=1000, hard_limit=1000)
    for number in range(6):
        desk.agent().save(title="Log", content=long_fact(f"fact{number}x"))
    settle(desk, laptop)
    desk.person(Forget("Log", confirm=True))
    laptop.agent().save(title="Log", content="An aardvark.")

    agree(desk, laptop)

    assert desk.agent().found("aardvark") == ["03-Knowledge/Log.md"]
    assert "03-Knowledge/Log (archive 1).md" in desk.agent().found("fact1x")


@pytest.mark.parametrize("eraser_first", [True, False])
def test_an_erased_card_that_comes_back_is_put_to_the_person(desk, laptop, eraser_first):
    path = desk.agent().save(title="Log", content="A walrus.")["path"]
    settle(desk, laptop)
    desk.person(Forget("Log", confirm=True, permanent=True))
    laptop.agent().save(title="Log", content="An aardvark.")
    laptop.agent().save(title="New", content="Never deleted.")
    if eraser_first:
        desk.sync()
    laptop.sync()

    assert desk.sync().returned == [path]

    assert [(request.kind, request.path) for request in desk.waiting()] == [("forget", path)]
    desk.answer(True)
    assert path not in agree(desk, laptop)


def test_a_conflict_copy_differs_only_in_the_disputed_line(desk, laptop):
    path = desk.agent().save(title="Ports", content="Use port 80.")["path"]
    settle(desk, laptop)
    for machine, port, word in ((desk, "81", "aardvark"), (laptop, "82", "buffalo")):
        machine.write(path, machine.text(path).replace("port 80", f"port {port}"))
        machine.agent().save(title="Ports", content=f"An {word}.")

    settle(desk, laptop)

    [copy] = desk.copies().values()
    assert copy == desk.text(path).replace("port 82", "port 81") != desk.text(path)
    assert desk.agent().found("aardvark") == desk.agent().found("buffalo") == [path]


@pytest.mark.parametrize("layout", ["cards", "indexed"])
def test_three_clones_save_to_the_same_ten_titles(machine, layout):
    chance = random.Random(layout)
    clones = [machine(name) for name in ("one", "two", "three")]
    for clone in clones:
        clone.set(layout=layout, soft_limit=1000, hard_limit=1000)
    agents = [clone.agent() for clone in clones]
    titles = [*(f"Topic {letter}" for letter in "ABCDEFGH"), "发布流程", "C# notes"]
    words = ["zq" + "".join(chance.choices("bcdfghjk", k=9)) for _ in range(size(36, full=300))]
    for word, title in zip(words, cycle(titles)):
        number = chance.randrange(3)
        spelled = chance.choice([title, title.lower()])
        agents[number].save(title=spelled, content=long_fact(word), tags=[f"clone{number}"])
        if chance.random() < 0.12:
            chance.choice(clones).sync()

    files = agree(*clones)

    cards = {path: text for path, text in files.items() if "/" in path}
    bodies = (text.split("\n---\n", 1)[1] for text in cards.values())
    assert sorted(re.findall(r"zq\w+", "".join(bodies))) == sorted(words)
    assert len([text for text in cards.values() if "archive_of" not in text]) == len(titles)
    for agent in agents:
        for word in words:
            assert any(word in files[path] for path in agent.found(word)), agent.text
