"""Score search in past conversations: LoCoMo beside the same as cards, and facts that changed."""

import argparse
import json
import os
import statistics
import tempfile
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

from tests.benchmarks.__main__ import print_table
from tests.support.conversations import days_ago, id_of, kept
from tests.support.transcripts import transcript
from tests.support.vaults import SHARED, Keeper, eventually

SOURCES = ("cards", "conversations")


def write(keeper, card):
    """The card, and the same as a transcript in which the first speaker is the person."""
    head = f"---\ntitle: {json.dumps(card['title'])}\ncreated: {card['date']}\n---\n\n"
    keeper.write(f"{card['id']}.md", head + card["body"])
    writer = transcript("codex", keeper.vault, card["id"])
    start = datetime.fromisoformat(card["date"])
    turns = card["body"].split("\n\n")
    for number, turn in enumerate(turns):
        is_first_speaker = turn.partition(":")[0] == turns[0].partition(":")[0]
        say = writer.user if is_first_speaker else writer.assistant
        say(turn, start.timestamp() + 36_000 + number)
    return {f"conversation:{id_of(writer)}": card["id"], f"{card['id']}.md": card["id"]}


@contextmanager
def running(model):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CODEX_HOME"] = folder
        keeper = Keeper(Path(folder))
        with closing(keeper.manager):
            keeper.set(conversations=("codex",), conversation_days=10_000)
            if model:
                keeper.set(semantic_search=True, semantic_model=model)
            yield keeper


def settled_agent(keeper):
    agent = keeper.agent()
    eventually(lambda: not agent.search(query="a")["partial"], 3600)
    kept(keeper)
    eventually(lambda: not agent.search(query="a", source="conversations")["warnings"], 3600)
    return agent


def reciprocal_ranks(file, model):
    """A second hit in one conversation uses up a rank."""
    data, ranks = json.loads(file.read_text("utf-8")), {source: [] for source in SOURCES}
    with running(model) as keeper:
        ids = {path: id_ for card in data["cards"] for path, id_ in write(keeper, card).items()}
        agent = settled_agent(keeper)
        for query in data["queries"]:
            for source, found in ranks.items():
                paths = agent.found(query["text"], source=source, limit=10)
                right = [ids[path.partition("/")[0]] in query["relevant"] for path in paths]
                found.append(1 / (right.index(True) + 1) if any(right) else 0)
    return ranks


def current_first(story, model):
    """For each question on a changed fact that finds either answer: whether the true one leads.

    Each of the story's saves is said in a conversation of its own, without its title or keywords.
    """
    with running(model) as keeper:
        said = {}
        for save in story["saves"]:
            writer = transcript("codex", keeper.vault)
            writer.user(save["content"], days_ago(save["days_ago"]))
            writer.assistant("Noted.", days_ago(save["days_ago"]) + 1)
            said[f"conversation:{id_of(writer)}/1"] = save["content"].lower()
        agent = settled_agent(keeper)
        for question in (each for each in story["questions"] if each["outdated"]):
            true, old = question["current"].lower(), question["outdated"].lower()
            texts = map(said.get, agent.found(question["text"], source="conversations"))
            if first := next((text for text in texts if true in text or old in text), ""):
                yield true in first


def main():
    parser = argparse.ArgumentParser(
        prog="python -m tests.benchmarks.conversation_quality", description=__doc__
    )
    parser.add_argument("--model", help="a model's folder, to search by meaning too")
    model = parser.parse_args().model
    files = sorted((SHARED / "samples" / "search").glob("locomo-*.json"))
    sets = {file.stem: reciprocal_ranks(file, model) for file in files}
    sets["All"] = {s: [rank for each in sets.values() for rank in each[s]] for s in SOURCES}
    means = {
        name: {source: f"{statistics.mean(each[source]):.3f}" for source in SOURCES}
        for name, each in sets.items()
    }
    print_table("MRR", means)
    story = json.loads((SHARED / "samples" / "memory" / "story.json").read_text("utf-8"))
    marks = list(current_first(story, model))
    print(f"Changed facts: the later statement leads in {sum(marks)} of {len(marks)}.")


if __name__ == "__main__":
    main()
