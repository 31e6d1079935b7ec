"""Undoing in random order, among hand edits, hand renames and moves of the vault."""

import re
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from cardkeep.core.requests import ListHistory, Undo
from cardkeep.errors import Conflict
from cardkeep.notes.note import parse_note
from tests.support.state_machines import STATE_MACHINE
from tests.support.vaults import Keeper, snapshot

picks = st.integers(0, 99)


@dataclass(eq=False)
class Card:
    path: str
    words: list
    colour: str | None = None
    tags: list = field(default_factory=list)


@dataclass
class Change:
    id: int
    card: Card
    can_be_undone: Callable
    undo: Callable


class Vault(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.keeper = Keeper(Path(self.folder.name))
        self.agent = self.keeper.agent()
        self.cards, self.changes = [], []
        self.words = (f"word{number}x" for number in range(1000, 9999))

    def teardown(self):
        self.keeper.manager.close()
        self.folder.cleanup()

    def card(self, pick):
        return self.cards[pick % len(self.cards)]

    def record(self, card, can_be_undone, undo):
        newest = self.keeper.person(ListHistory(limit=1))[0]
        self.changes.append(Change(newest.id, card, can_be_undone, undo))

    def record_word(self, card, word):
        self.record(card, lambda: word in card.words, lambda: card.words.remove(word))

    @initialize()
    def write_a_note_by_hand(self):
        self.cards.append(Card("Own.md", [next(self.words) for _ in range(3)]))
        self.keeper.write("Own.md", "".join(f"- {word}\n" for word in self.cards[0].words))

    @rule()
    def save(self):
        word = next(self.words)
        path = self.agent.save(title=f"Card {word[4:]}", content=word)["path"]
        self.cards.append(Card(path, [word]))
        self.record_word(self.cards[-1], word)

    @rule(pick=picks, bullet=st.sampled_from(["", "- "]))
    def append(self, pick, bullet):
        card, word = self.card(pick), next(self.words)
        self.agent.update(title=card.path, mode="append", content=bullet + word)
        card.words.append(word)
        self.record_word(card, word)

    @rule(pick=picks, which=picks)
    def correct(self, pick, which):
        if words := (card := self.card(pick)).words:
            old, new = words[which % len(words)], next(self.words)
            self.keeper.set(approve_rewrites=False)
            self.agent.update(title=card.path, mode="str", find=old, content=new)
            words[words.index(old)] = new
            self.record(
                card, lambda: new in words, lambda: words.__setitem__(words.index(new), old)
            )

    @rule(pick=picks)
    def set_a_property(self, pick):
        card = self.card(pick)
        old, new = card.colour, next(self.words)
        self.agent.update(title=card.path, properties={"colour": new})
        card.colour = new
        self.record(card, lambda: card.colour == new, lambda: setattr(card, "colour", old))

    @rule(pick=picks)
    def add_a_tag(self, pick):
        card, tag = self.card(pick), next(self.words)
        card.tags.append(tag)
        self.agent.update(title=card.path, tags=card.tags)
        self.record(card, lambda: True, lambda: card.tags.remove(tag))

    @rule(pick=picks)
    def rename(self, pick):
        card, title = self.card(pick), f"Card {next(self.words)[4:]}"
        old = card.path
        card.path = new = self.agent.update(title=old, mode="rename", newTitle=title)["path"]
        self.record(card, lambda: card.path == new, lambda: setattr(card, "path", old))

    @rule(pick=picks)
    def edit_by_hand(self, pick):
        card, word = self.card(pick), next(self.words)
        self.keeper.write(card.path, self.keeper.text(card.path) + f"\n{word}\n")
        card.words.append(word)

    @rule(pick=picks, folder=st.sampled_from(["", "Moved/"]))
    def rename_by_hand(self, pick, folder):
        card, path = self.card(pick), f"{folder}Hand {next(self.words)[4:]}.md"
        (self.keeper.vault / folder).mkdir(exist_ok=True)
        (self.keeper.vault / card.path).rename(self.keeper.vault / path)
        card.path = path
        self.keeper.rescan()

    @rule()
    def move_the_vault(self):
        self.keeper.manager.close()
        self.keeper.vault = self.keeper.vault.rename(Path(self.folder.name, next(self.words)))
        self.keeper.set(vault=str(self.keeper.vault))
        self.keeper.restart()
        self.agent = self.keeper.agent()

    @precondition(lambda self: self.changes)
    @rule(pick=picks)
    def undo_any(self, pick):
        change = self.changes[pick % len(self.changes)]
        if not change.can_be_undone():
            before = snapshot(self.keeper.vault)
            with pytest.raises(Conflict):
                self.keeper.person(Undo(change.id))
            assert snapshot(self.keeper.vault) == before
            return
        self.keeper.person(Undo(change.id))
        self.changes.remove(change)
        change.undo()
        card = change.card
        if not (card.words or card.colour or card.tags or (self.keeper.vault / card.path).exists()):
            self.cards.remove(card)
            self.changes = [other for other in self.changes if other.card is not card]

    @invariant()
    def the_vault_is_the_model(self):
        files = {path: data for path, data in snapshot(self.keeper.vault).items() if data}
        assert files.keys() == {card.path for card in self.cards}
        for card in self.cards:
            note = parse_note(files[card.path], card.path)
            assert re.findall(r"word\d+x", note.body) == card.words
            assert (note.value("colour"), list(note.tags)) == (card.colour, card.tags)
            assert note.body.count("## Update") == ("<!--" in note.body)


TestVault = Vault.TestCase
TestVault.settings = STATE_MACHINE
