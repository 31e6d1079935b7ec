"""Past conversations are found by meaning too, and an erasure takes their vectors."""

from cardkeep.conversations.service import Conversations
from cardkeep.core.requests import ForgetConversations
from cardkeep.semantic.store import VectorStore
from tests.support.conversations import hits, id_of, kept
from tests.support.transcripts import transcript
from tests.support.vaults import eventually


def test_a_conversation_is_found_in_other_words(keeper, agent, switched_on, tmp_path):
    keeper.set(conversations=("codex",))
    writer, other = transcript("codex", tmp_path), transcript("codex", tmp_path)
    writer.user("Rename the parser module. " * 12)
    writer.assistant("The parser module has its new name. " * 9)
    writer.user("My puppy keeps chewing the sofa whenever I leave.")
    writer.assistant("Give him a long walk first, and a toy to gnaw.")
    other.user("The invoice for March is overdue.")
    kept(keeper)
    meaning = keeper.manager.services.get(Conversations).keeper.indexes.meaning
    eventually(lambda: meaning.engine and len(meaning.engine.vectors) == 2, 120)
    first = hits(keeper, agent, "dog destroys furniture")[0]
    assert first["path"] == f"conversation:{id_of(writer)}/2"
    assert "puppy" in first["snippet"]
    keeper.person(ForgetConversations((id_of(writer),)))
    stored = VectorStore(keeper.home.cache / "conversations" / "vectors.db").versions()
    assert [path.partition("/")[0] for path in stored] == [id_of(other)]
