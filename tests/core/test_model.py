"""Random operations, hand edits and undos, held against a dictionary of cards."""

import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from cardkeep.core.requests import Forget, Restore, Undo
from cardkeep.errors import NotFound
from tests.support.state_machines import STATE_MACHINE
from tests.support.vaults import Keeper, Refused, snapshot

titles = st.sampled_from(["Alpha", "Beta gamma", "灯塔", "a/b: c?"])


@dataclass(frozen=True)
class Card:
    path: str
    words: tuple = ()
    linked: frozenset = field(default_factory=frozenset)


class Vault(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.keeper = Keeper(Path(self.folder.name))
        self.agent = self.keeper.agent()
        self.cards = {}
        self.changes = []
        self.words = (f"word{number}x" for number in range(1000, 9999))

    def teardown(self):
        self.keeper.manager.close()
        self.folder.cleanup()

    def files(self):
        return {path: data for path, data in snapshot(self.keeper.vault).items() if data}

    def change(self, act, refused=False):
        """Run `act`, and remember for the undo what it changed."""
        before = self.files()
        if refused:
            with pytest.raises(Refused):
                act()
            assert self.files() == before
            return None
        result = act()
        if (after := self.files()) != before:
            self.changes.append((before, after, dict(self.cards)))
        return result

    @rule(title=titles)
    def save(self, title):
        word = next(self.words)
        path = self.change(lambda: self.agent.save(title=title, content=word))["path"]
        card = self.cards.get(title, Card(path))
        self.cards[title] = replace(card, words=(*card.words, word))

    @rule(title=titles)
    def correct(self, title):
        if card := self.cards.get(title):
            word, find = next(self.words), card.words[0]
            self.change(lambda: self.agent.update(title=title, mode="str", find=find, content=word))
            self.cards[title] = replace(card, words=(word, *card.words[1:]))

    @rule(title=titles, new=titles)
    def rename(self, title, new):
        if title in self.cards:
            renamed = self.change(
                lambda: self.agent.update(title=title, mode="rename", newTitle=new),
                refused=new in self.cards,
            )
            if renamed:
                self.cards[new] = replace(self.cards.pop(title), path=renamed["path"])
                for name, card in self.cards.items():
                    if title in card.linked:
                        self.cards[name] = replace(card, linked=card.linked - {title} | {new})

    @rule(
        source=titles,
        goal=titles,
        remove=st.booleans(),
        kind=st.sampled_from(["related", "causes"]),
    )
    def link(self, source, goal, remove, kind):
        if {source, goal} <= self.cards.keys():
            arguments = {"source": source, "target": goal, "remove": remove, "type": kind}
            if self.change(lambda: self.agent.link(**arguments), refused=source == goal):
                for one, other in ((source, goal), (goal, source)):
                    linked = self.cards[one].linked
                    linked = linked - {other} if remove else linked | {other}
                    self.cards[one] = replace(self.cards[one], linked=linked)

    @rule(title=titles)
    def trash_and_restore(self, title):
        if card := self.cards.get(title):
            self.change(lambda: self.keeper.person(Forget(card.path, confirm=True)))
            del self.cards[title]
            assert card.path not in self.agent.found(card.words[0])
            self.change(lambda: self.keeper.person(Restore(card.path)))
            self.cards[title] = card
            self.undo()
            self.undo()

    @rule(title=titles)
    def edit_by_hand(self, title):
        if card := self.cards.get(title):
            word = next(self.words)
            self.keeper.write(card.path, self.keeper.text(card.path) + f"\n{word}\n")
            self.cards[title] = replace(card, words=(*card.words, word))
            with pytest.raises(Refused, match=r"^conflict"):
                self.agent.update(title=title, content="Overwritten.")

    @rule()
    def undo(self):
        if not self.changes:
            with pytest.raises(NotFound):
                self.keeper.person(Undo())
            return
        now, (before, after, cards) = self.files(), self.changes[-1]
        paths = {path for path in before | after if before.get(path) != after.get(path)}
        if any(now.get(path) != after.get(path) for path in paths):
            return  # The model of undoing around other edits is in test_undo_model.py.
        self.keeper.person(Undo())
        self.changes.pop()
        kept = {path: data for path, data in now.items() if path not in paths}
        assert self.files() == kept | {path: before[path] for path in paths & before.keys()}
        self.cards = {t: c for t, c in self.cards.items() if c.path not in paths}
        self.cards |= {t: c for t, c in cards.items() if c.path in paths}

    @rule()
    def restart(self):
        self.keeper.restart()
        self.agent = self.keeper.agent()

    @invariant()
    def the_vault_is_the_model(self):
        reader = self.keeper.agent()
        stats = reader.stats()
        assert (stats["total"], stats["dead_links"]) == (len(self.cards), [])
        assert self.files().keys() == {card.path for card in self.cards.values()}
        for title, card in self.cards.items():
            found = reader.read(title=title)
            linked = sorted(self.cards[other].path for other in card.linked)
            assert tuple(w for w in found["body"].split() if w.startswith("word")) == card.words
            assert sorted(link["path"] for link in found["links"]) == found["backlinks"] == linked
            assert reader.found(card.words[-1])[:1] == [card.path]


TestVault = Vault.TestCase
TestVault.settings = STATE_MACHINE
