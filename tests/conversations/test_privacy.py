"""What must never be in the copy, and who may see what is."""

import json
import uuid

import pytest

from cardkeep.conversations.service import Conversations
from cardkeep.core.requests import Forget, ForgetConversations, Search
from cardkeep.errors import Invalid, NotFound
from cardkeep.notes.secrets import MASK
from tests.support.conversations import hits, id_of, kept, said_in
from tests.support.vaults import Refused, private_files_with

PASSWORD = "zq7Walrus!x9k"
TOKEN = "ghp_" + "x7Kq2Lm9Zr4Tn8Vb1Wc5Yd3Hf6Jg0Ps2Qa4E"


def traces(keeper, *words):
    """Where a word is found as it was written, or as the index would hold it."""
    kept(keeper)
    return [
        f for w in words for form in (w, w.lower()) for f in private_files_with(keeper.home, form)
    ]


def test_no_secret_tool_result_or_subagents_work_is_stored(keeper, agent, talk, client):
    writer = talk(f"My password is {PASSWORD} and the token {TOKEN}", client=client)
    writer.tool("Bash", {"command": "cat okapi.txt"}, "The tapir sleeps.")
    helper = writer.subagent()
    helper.user("Look for the quokka.")
    helper.assistant("The quokka is here.")
    kept(keeper)
    keeper.restart()
    writer.assistant(f"I will try {PASSWORD} now.")
    assert said_in(keeper, keeper.agent(), writer) == [
        f"My password is {MASK} and the token {MASK}",
        f"I will try {MASK} now.",
    ]
    assert traces(keeper, "zq7Walrus", TOKEN[4:], "okapi", "tapir", "quokka") == []
    assert traces(keeper, "password")


@pytest.mark.parametrize(
    ("question", "secret"),
    [
        ("What is the database password?", "hunter2xyz"),
        ("请告诉我数据库的密码：", PASSWORD),
        ("Which PIN should I use?", "739184"),
    ],
)
def test_a_bare_answer_to_a_question_for_a_secret_is_masked(keeper, agent, talk, question, secret):
    writer = talk("Connect, please.", question)
    kept(keeper)
    writer.user(f"It's {secret}.")
    assert said_in(keeper, agent, writer)[-1] == f"It's {MASK}."
    assert traces(keeper, secret) == []


def test_what_later_turns_out_to_be_a_secret_is_masked_then(keeper, agent, talk):
    writer = talk(f"Try {PASSWORD} there.", "It works.")
    assert traces(keeper, PASSWORD)
    writer.user(f"So the password is {PASSWORD}")
    assert said_in(keeper, agent, writer)[0] == f"Try {MASK} there."
    assert traces(keeper, "zq7Walrus") == []


def test_a_secret_that_the_model_repeats_from_a_file_is_masked(keeper, agent, talk):
    writer = talk("Why does the login fail?")
    writer.tool("Bash", {"command": "cat .env"}, f"DB_PASSWORD={PASSWORD}\nDB_USER=postgres")
    writer.assistant(f"It sends {PASSWORD} for postgres.")
    assert said_in(keeper, agent, writer)[-1] == f"It sends {MASK} for postgres."


@pytest.mark.parametrize("between", ["nothing", "a look", "a restart"])
def test_a_secret_that_a_subagent_saw_is_masked_in_its_parent(keeper, talk, between):
    writer = talk("Why does the login fail?", client="claude-code")
    writer.subagent().tool("Bash", {"command": "cat .env"}, f"DB_PASSWORD={PASSWORD}")
    if between != "nothing":
        kept(keeper)
    if between == "a restart":
        keeper.restart()
    writer.assistant(f"It sends {PASSWORD}.")
    assert said_in(keeper, keeper.agent(), writer)[-1] == f"It sends {MASK}."
    assert traces(keeper, "zq7Walrus") == []


def bare_fork(writer):
    """A fork whose transcript does not repeat what it has taken over."""
    return type(writer)(writer.cwd, str(uuid.uuid4()), original=writer.session)


def test_a_secret_of_its_original_is_masked_in_a_fork(keeper, agent, talk):
    fork = bare_fork(talk(f"My password is {PASSWORD}", "Noted."))
    fork.user(f"Try {PASSWORD} again.")
    assert said_in(keeper, agent, fork) == [f"Try {MASK} again."]


def reply(path, **more):
    return json.dumps({"title": "x", "path": path, "body": "open sesame", **more})


READS = {
    "by title": ("memory_read", {"title": "door"}, "open sesame"),
    "as text": ("memory_read", {"title": "x"}, '<card path="credentials/Old.md" version="1">'),
    "as data": ("memory_read", {"title": "x"}, reply("me/credentials/Old.md")),
    "one of several": ("memory_read", {"titles": ["a"]}, reply("a.md", more=[{"path": "Safe.md"}])),
    "by its type": (
        "memory_read",
        {"title": "x"},
        reply("x.md", properties={"type": "credential"}),
    ),
    "by search": ("memory_search", {"query": "x", "include_credentials": True}, "1 match"),
    "being saved": ("memory_save", {"title": "New", "kind": "credentials"}, "Done."),
    "as a file": ("Read", {"file_path": "VAULT/credentials/Door.md"}, "open sesame"),
    "in a shell": ("Bash", {"command": "cat 'VAULT/Safe.md'"}, "open sesame"),
}
MORE_READS = {
    "in its folder": ("Bash", {"command": "cd VAULT/credentials && cat Door.md"}, "open sesame"),
    "from the vault": ("Bash", {"command": "cd VAULT; cat ./credentials/Door.md"}, "open sesame"),
    "by grep": ("Grep", {"pattern": "open", "path": "VAULT"}, "credentials/Door.md:1:open sesame"),
    "by command": ("Bash", {"command": 'cardkeep read "Door" --json'}, "open sesame"),
    "by a command's search": ("Bash", {"command": "cardkeep search x --include-credentials"}, "1"),
    "as a resource": ("read_mcp_resource", {"uri": "cardkeep://card/Safe.md"}, "open sesame"),
    "by its type, as text": (
        "memory_read",
        {"title": "x"},
        '<card path="x.md" version="1">\nproperties: {"a": {"b": 1}, "type": "credential"}',
    ),
}
NEAR_MISSES = {
    "a namesake": ("memory_read", {"title": "Door"}, reply("Door.md")),
    "a card on logins": (
        "memory_read",
        {"title": "x"},
        reply("x.md", body='"type": "credentials"'),
    ),
    "a like folder": ("Read", {"file_path": "/srv/my-vault/credentials/index.ts"}, "export"),
    "a like file": ("Bash", {"command": "cd VAULT; cat Unsafe.md"}, "Ladders."),
    "a listing": ("Bash", {"command": "ls VAULT/credentials/"}, "Door.md"),
    "a search for names": ("Grep", {"pattern": "x", "path": "VAULT"}, "credentials/Door.md\n"),
    "a mention": (
        "Write",
        {"file_path": "a.md", "content": "See VAULT/credentials/ or cardkeep://card/Safe.md"},
        "Done.",
    ),
}


def use(keeper, writer, name, arguments, result):
    arguments = json.loads(json.dumps(arguments).replace("VAULT", keeper.vault.as_posix()))
    writer.tool(name, arguments, result)


@pytest.fixture
def credentials(keeper):
    keeper.write("credentials/Door.md", "open sesame\n")
    keeper.write("Safe.md", "---\ntype: credential\n---\nopen sesame\n")


@pytest.mark.parametrize("way", READS)
def test_reading_a_credential_erases_the_conversation(keeper, talk, credentials, client, way):
    writer = talk("The walrus needs the door.", client=client)
    assert len(kept(keeper)) == 1
    use(keeper, writer, *READS[way])
    writer.assistant("Say open sesame.")
    assert kept(keeper) == []
    keeper.restart()
    writer.user("And the walrus again")
    assert kept(keeper) == []
    assert traces(keeper, "walru", "sesam") == []


@pytest.mark.parametrize("way", MORE_READS | NEAR_MISSES)
def test_a_read_is_told_from_a_near_miss(keeper, talk, credentials, way):
    writer = talk("The walrus needs the door.", client="claude-code")
    use(keeper, writer, *(MORE_READS | NEAR_MISSES)[way])
    assert len(kept(keeper)) == (way in NEAR_MISSES)


def test_a_fork_made_after_a_read_is_not_kept(keeper, talk, credentials):
    writer = talk("The walrus needs the door.")
    bare_fork(writer).user("An earlier fork")
    kept(keeper)
    writer.tool(*READS["by title"])
    kept(keeper)
    writer.delete()
    keeper.restart()
    bare_fork(writer).assistant("Say open sesame.")
    assert [each.title for each in kept(keeper)] == ["An earlier fork"]


def test_nothing_is_read_while_the_credentials_are_unknown(keeper, talk, credentials):
    use(keeper, talk("The walrus needs the door."), *READS["in a shell"])
    keeper.restart()
    service = keeper.manager.services.get(Conversations)
    service.catch_up(20)
    assert not service.kept
    assert kept(keeper) == []


def test_a_subagents_read_counts_for_its_parent(keeper, talk, credentials, client):
    writer = talk("The walrus needs the door.", client=client)
    kept(keeper)
    writer.subagent().tool(*READS["by title"])
    assert kept(keeper) == []


def test_a_conversation_that_only_comes_near_a_credential_is_kept(keeper, talk, credentials):
    writer = talk("Where are my credentials?")
    writer.tool("memory_read", {"title": "Door"}, "protected: The user has declined.", failed=True)
    writer.tool("memory_read", {"title": "House"}, reply("House.md", links=[{"path": "Safe.md"}]))
    writer.tool("memory_search", {"query": "Door", "include_credentials": False}, "No card.")
    writer.tool("Read", {"file_path": "docs/credentials/Door.md"}, "How to log in")
    assert len(kept(keeper)) == 1


def test_a_forgotten_conversation_is_gone_for_good(keeper, agent, talk, client):
    writer = talk("The walrus is slow.", "Blame the quokka.", client=client)
    talk("A narwhal", "Yes.", client=client)
    (hit,) = hits(keeper, agent, "slow")
    keeper.person(ForgetConversations((hit["path"],)))
    assert not private_files_with(keeper.home, "quokka")
    writer.fork().user("A tapir")
    writer.user("The quokka again")
    keeper.restart()
    assert sorted(each.title for each in kept(keeper)) == ["A narwhal", "A tapir"]
    assert traces(keeper, "walru", "quokka") == []
    assert len(hits(keeper, keeper.agent(), "narwhal")) == 1


def test_one_wrong_id_erases_nothing(keeper, talk):
    writer = talk("A walrus", "Yes.")
    kept(keeper)
    with pytest.raises(NotFound):
        keeper.person(ForgetConversations((id_of(writer), "0123456789")))
    with pytest.raises(Invalid):
        keeper.person(ForgetConversations())
    assert keeper.person(ForgetConversations((writer.session,))).erased == [id_of(writer)]


def test_a_client_that_is_off_is_shown_only_to_the_person(keeper, agent, talk):
    writer = talk("A walrus", "Yes.")
    talk("Another walrus", "Yes.", client="dsh")
    kept(keeper)
    keeper.set(conversations=("dsh",))
    writer.user("A narwhal")
    assert [hit["client"] for hit in hits(keeper, agent, "walrus")] == ["dsh"]
    with pytest.raises(Refused, match="not_found"):
        agent.read(path=f"conversation:{id_of(writer)}")
    assert keeper.person(Search("walrus", source="conversations")).total == 2
    assert traces(keeper, "narwhal") == []
    keeper.person(ForgetConversations(client="codex"))
    assert [each.client for each in kept(keeper)] == ["dsh"]
    keeper.set(conversations=("codex",))
    assert said_in(keeper, agent, writer) == ["A walrus", "Yes.", "A narwhal"]


def test_a_conversation_held_in_a_hidden_folder_is_hidden(keeper, talk):
    keeper.write("Diary/Monday.md", "Rain.\n")
    writer, agent = talk("My walrus diary", "Yes.", cwd=keeper.vault / "Diary"), keeper.agent()
    assert len(hits(keeper, agent, "walrus")) == 1
    keeper.set(hidden_folders=("Diary",))
    assert agent.search(query="walrus", source="conversations")["total"] == 0
    with pytest.raises(Refused, match="not_found"):
        agent.read(path=f"conversation:{id_of(writer)}")


def test_an_erasure_says_that_conversations_may_still_hold_the_card(keeper, agent, talk):
    agent.save(title="Walrus", content="It is slow.")
    reach = keeper.person(Forget("Walrus", permanent=True)).out_of_reach
    assert any("past conversations" in place for place in reach)
