"""The calls that are timed through each interface, as an agent or the person would make them."""

import statistics
from collections import defaultdict

from tests.benchmarks.client import now

REFERRERS = 500
UNDONE_AT_ONCE = 20


class Timer:
    """The times of calls, by label. `call` takes an operation's name and its arguments."""

    def __init__(self, call):
        self.call = call
        self._times = defaultdict(list)

    def __call__(self, label, operation, **arguments):
        return self.of(label, lambda: self.call(operation, arguments))

    def of(self, label, action):
        start = now()
        result = action()
        self._times[label].append(1000 * (now() - start))
        return result

    def medians(self):
        return {label: statistics.median(values) for label, values in self._times.items()}


def time_reading(timed, queries, number):
    query, *others = (queries[(number * 7 + n) % len(queries)] for n in range(5))
    words, path = query["query"], query["path"]
    timed("search", "search", query=words)
    timed("search with a tag and a folder", "search", query=words, tags=["ops"], folder="07-Tools")
    timed("search in a period", "search", query=words, start_time="2025-06-01")
    timed("search, latest first", "search", query=words, sort="recent")
    timed("search in all projects", "search", query=words, project="all")
    assert timed("list by a property", "search", query="[tags:ops]")["results"]
    assert timed("list all, latest first", "search", query="*", sort="recent")["results"]
    timed("read", "read", title=path)
    timed("read five cards", "read", titles=[each["path"] for each in (query, *others)])
    timed("read with depth 2", "read", title=path, depth=2)
    timed("statistics with tidying", "stats")


def time_writing(timed, queries, tag, number):
    query, title = queries[number * 7 % len(queries)], f"Timing {tag} {number}"
    fact = f"The {tag} worker {number} keeps its retry budget"
    timed("save", "save", title=title, content=f"{fact} small. 重试 {number}")
    timed("search after a save", "search", query=query["query"])
    timed("update", "update", title=title, mode="str", find="small", content="tiny")
    timed("set properties", "update", title=title, properties={"owner": "Ann", "round": number})
    timed("link", "link", source=title, target=query["path"])
    again, later = f"{title} again", f"{title} later"
    timed("save beside a similar card", "save", title=again, content=f"{fact} tiny. 重试 {number}")
    timed("save with replaces", "save", title=later, content=f"{fact} large.", replaces=[again])
    scoped = {"title": f"{title} of a project", "content": f"Deploy {tag} {number} on Fridays."}
    timed("save to a project", "save", project="shop", properties={"owner": "Ann"}, **scoped)
    assert timed("search in a project", "search", query="deploy Fridays", project="shop")["results"]
    version = timed("forget preview", "forget", title=title)["version"]
    timed("trash", "forget", title=title, confirm=True, version=version)


def time_renaming(timed):
    for old, new in (("Hub", "Nave"), ("Nave", "Core"), ("Core", "Axis"), ("Axis", "Hub")):
        timed.call("stats", {})  # Waits for the index, which is not to be billed to the next call.
        timed(f"forget preview, {REFERRERS} referrers", "forget", title=old)
        label = f"rename, {REFERRERS} referrers"
        renamed = timed(label, "update", title=old, mode="rename", newTitle=new)
        assert renamed["referrers"] == REFERRERS
    timed.call("stats", {})


def time_conversations(timed, words):
    search = {"query": words, "project": "all"}
    found = timed("search past conversations", "search", source="conversations", **search)
    timed("search cards and conversations", "search", source="all", **search)
    timed("read a past conversation", "read", path=found["results"][0]["path"], project="all")


def time_reviewing(timed, installation, agent, number):
    """What only the person can do. `agent` makes the changes to review."""

    def command(label, *words):
        return timed.of(label, lambda: installation.json(*words))

    titles = [f"Reviewed {number} {n}" for n in range(UNDONE_AT_ONCE + 1)]
    for n, title in enumerate(titles):
        agent("save", {"title": title, "content": f"Shelf {number} {n} holds the spare keys."})
    ids = [change["id"] for change in command("inbox", "inbox")]
    command("keep", "inbox", "keep", ids[UNDONE_AT_ONCE])
    command("activity", "activity")
    command("history", "history")
    command(f"undo of {UNDONE_AT_ONCE} changes", "undo", *ids[:UNDONE_AT_ONCE])
    installation.json("forget", titles[0], "--confirm")
    command("restore", "restore", titles[0])
    (installation.vault / f"Tutorial {number}.md").write_text(f"password: Walrus7demo{number}\n")
    assert command("allow-secret", "allow-secret", f"Tutorial {number}.md")["count"] == 1
    command("list past conversations", "conversations")
