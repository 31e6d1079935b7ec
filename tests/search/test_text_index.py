import threading
from contextlib import closing

import pytest
import tantivy

from cardkeep.search import schema
from cardkeep.search.document import Document, prepare
from cardkeep.search.index import IndexDamaged, TextIndex
from cardkeep.search.query import Query
from tests.search.cards import Shelf, card


@pytest.fixture
def stored(tmp_path):
    with closing(TextIndex(tmp_path)) as index:
        yield Shelf(index, committing=True)


def test_changes_show_before_they_are_committed(shelf):
    shelf.add(card("A", "walrus"), card("B", "walrus"))
    shelf.index.put(prepare(card("A", "penguin")))
    shelf.index.remove("B.md")
    shelf.index.remove("Never there.md")
    for _ in range(2):
        assert (shelf.titles("walrus"), shelf.titles("penguin")) == ([], ["A"])
        assert shelf.index.count == 1
        shelf.index.commit()


def test_a_commit_survives_reopening(stored, tmp_path):
    stored.add(card("A", "walrus"))
    stored.index.close()
    with closing(TextIndex(tmp_path)) as index:
        assert [hit.path for hit in index.search(Query("walrsu")).hits] == ["A.md"]


def test_a_word_committed_later_corrects_typos_too(stored):
    stored.add(card("A", "walrus"))
    assert stored.titles("wombta") == []
    stored.add(card("B", "wombat"))
    assert stored.titles("wombta") == ["B"]


@pytest.mark.parametrize("pattern", ["meta.json", "*.store", "*.term", "*.idx", "*.fast"])
@pytest.mark.parametrize("damage", ["cut", "delete"])
def test_damage_is_reported(stored, tmp_path, pattern, damage):
    stored.add(card("A", "walrus"))
    stored.index.close()
    (file,) = tmp_path.glob(pattern)
    if damage == "cut":
        file.write_bytes(file.read_bytes()[:20])
    else:
        file.unlink()
    with pytest.raises(IndexDamaged):
        TextIndex(tmp_path).search(Query("walrus"))


def traces(folder, word):
    return [file.name for file in folder.iterdir() if word in file.read_bytes()]


# With twelve more commits, segments merge between the removal and the purge.
@pytest.mark.parametrize("later_commits", [0, 12])
def test_a_purge_leaves_nothing_of_removed_and_replaced_cards(stored, tmp_path, later_commits):
    stored.add(card("Early", "walrus"))
    stored.add(
        card("qzjxkvw", "qzjxkvw", tags=("qzjxkvw",)),
        card("Edited", "vwkxjzq"),
        card("Kept", "walrus", folder="Sea", importance=5),
    )
    assert traces(tmp_path, b"qzjxkvw")
    assert traces(tmp_path, b"vwkxjzq")
    stored.index.remove("qzjxkvw.md")
    stored.add(card("Edited", "penguin"))
    for number in range(later_commits):
        stored.add(card(f"Later {number}", "seal"))
    stored.index.purge()
    assert traces(tmp_path, b"zjxkvw") == traces(tmp_path, b"wkxjzq") == []
    # The term dictionaries are compressed, so they are asked rather than read.
    searcher = tantivy.Index.open(str(tmp_path)).searcher()
    for field in schema.TERMS, schema.SPELLINGS, schema.LABELS, schema.ORDER:
        assert not [
            term
            for term, _ in searcher.terms_with_prefix(field, "")
            if "jx" in term or "xj" in term
        ]
    assert stored.titles("walrus", folder="Sea") == ["Kept"]
    assert stored.index.count == 3 + later_commits


def test_searches_see_every_put_while_commits_run(stored):
    done = threading.Event()

    def commit_often():
        while not done.wait(0.001):
            stored.index.commit()

    committer = threading.Thread(target=commit_often)
    committer.start()
    try:
        for number in range(400):
            stored.index.put(prepare(card(f"Note {number % 100}", f"walrus round{number}")))
            assert stored.search("walrus").total == min(number + 1, 100)
            assert stored.titles(f'"round{number}"') == [f"Note {number % 100}"]
    finally:
        done.set()
        committer.join()


def test_text_that_is_not_valid_unicode_is_still_found(shelf):
    shelf.add(Document("caf\udce9.md", "caf\udce9", "walrus\0\1 100%s", tags=("\ud800",)))
    assert [hit.path for hit in shelf.search("walrus \udce9").hits] == ["caf\udce9.md"]


def test_a_commit_changes_no_score(stored):
    def scores():
        return {hit.path: hit.score for hit in stored.search("walrus seal").hits}

    for number, (repeats, padding) in enumerate([(1, 0), (1, 20), (6, 3), (3, 300)]):
        body = "walrus " * repeats + "ice " * padding + "seal" * (number % 2)
        stored.index.put(prepare(card(f"Note {number}", body)))
    waiting = scores()

    stored.index.commit()

    assert len(waiting) == 4
    assert scores() == pytest.approx(waiting, rel=1e-3)


def test_staged_cards_can_still_change_before_their_commit(stored, tmp_path):
    index = stored.index
    for title in "ABC":
        index.put(prepare(card(title, "walrus")))
    index.stage()
    index.put(prepare(card("A", "penguin")))
    index.remove("B.md")
    # Enough searches for the index to be reopened, were no writer at work.
    assert all(stored.titles("walrus") == ["C"] for _ in range(40))
    index.purge()
    index.close()
    with closing(TextIndex(tmp_path)) as reopened:
        shelf = Shelf(reopened, committing=True)
        assert (shelf.titles("walrus"), shelf.titles("penguin"), reopened.count) == (
            ["C"],
            ["A"],
            2,
        )


def test_closing_drops_staged_cards_and_frees_the_folder(stored, tmp_path):
    stored.index.put(prepare(card("A", "walrus")))
    stored.index.stage()
    stored.index.close()
    with closing(TextIndex(tmp_path)) as reopened:
        Shelf(reopened, committing=True).add(card("B", "penguin"))
        assert reopened.count == 1


def test_a_commit_makes_up_for_staging_that_failed(stored, monkeypatch):
    def full_disk(card):
        raise ValueError("No space left on device")

    stored.index.put(prepare(card("A", "walrus")))
    stored.index.stage()
    stored.index.put(prepare(card("B", "walrus")))
    with monkeypatch.context() as patch:
        patch.setattr("cardkeep.search.index.to_row", full_disk)
        stored.index.stage()
    stored.index.commit()
    assert stored.index.read(lambda snapshot: (snapshot.count, snapshot.waiting)) == (2, [])
