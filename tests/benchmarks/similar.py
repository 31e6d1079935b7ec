"""How well `similar` and tidying find cards on one subject, and what they cost."""

import argparse
import json
import random
import re
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from cardkeep.core.actor import PERSON
from cardkeep.core.call import with_access
from cardkeep.operations.tidying import open_pairs
from cardkeep.semantic.service import SemanticSearch
from tests.benchmarks.corpus import generate
from tests.benchmarks.guards import milliseconds
from tests.support.saves import SAVES, replay
from tests.support.vaults import Keeper, eventually

COPIES = 20


@contextmanager
def running(model=None):
    with tempfile.TemporaryDirectory() as folder:
        keeper = Keeper(Path(folder))
        if model:
            keeper.set(semantic_search=True, semantic_model=model)
            meaning = keeper.open_vault.service(SemanticSearch)
            eventually(lambda: meaning.status.stage == "ready", 600)
        yield keeper
        keeper.manager.close()


def all_pairs(keeper):
    found, _ = with_access(keeper.open_vault, PERSON, lambda access: open_pairs(access, 0))
    return {frozenset((older.path, newer.path)) for _, older, newer in found}


def quality(saves, model):
    with running(model) as keeper:
        _, caught, false_alarms = replay(keeper, saves)
    with running(model) as keeper:
        changes = set(map(frozenset, replay(keeper, saves, replacing=False)[0]))
        pairs = all_pairs(keeper)
    print(
        f"{saves.name}, {'meaning' if model else 'words'}: caught {caught:.2f}, false alarms "
        f"{false_alarms:.2f}; {len(pairs)} pairs, with {len(pairs & changes)} of the "
        f"{len(changes)} changes"
    )


def pieces_of(sets, count):
    """The sets' real text as `count` cards, none of which shares a sentence with another."""
    cards = (
        card for file in sets.glob("*.json") for card in json.loads(file.read_bytes())["cards"]
    )
    sentences = dict.fromkeys(s for card in cards for s in re.split(r"(?<=[.。]) ?", card["body"]))
    size, texts = sum(len(s.encode()) for s in sentences) // (count * 4 // 3), [""]
    for sentence in sentences:
        if len(texts[-1].encode()) >= size:
            texts.append("")
        texts[-1] += sentence + " "
    return {f"Notes/N{number}.md": text for number, text in enumerate(texts[:count])}


def speed(name, cards):
    originals = random.Random(1).sample(sorted(cards), COPIES)
    copies = {f"Copy {n}.md": f"{cards[path]}\nAgain." for n, path in enumerate(originals)}
    with running() as keeper:
        for path, text in (cards | copies).items():
            (keeper.vault / path).parent.mkdir(exist_ok=True)
            (keeper.vault / path).write_text(text, encoding="utf-8")
        vault, agent = keeper.open_vault, keeper.agent()
        vault.indexer.wait_until_current(3600)
        vault.indexes.save()
        with_access(vault, agent.actor, lambda access: access.stats())
        began = time.thread_time()
        agent.stats()
        first, pairs = time.thread_time() - began, all_pairs(keeper)
        found = len(pairs.intersection(map(frozenset, zip(originals, copies, strict=True))))
        texts = [text.rpartition("---\n")[2][:300] for text in cards.values()]
        again = milliseconds(lambda _: agent.stats())
        save = milliseconds(lambda n: agent.save(title=f"Card {n}", content=f"{texts[n]} Done."))
        print(
            f"{len(cards)} {name} cards: first stats {first:.2f} s, with {len(pairs)} pairs and "
            f"{found} of {COPIES} copies; later stats {again}; save {save}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.similar", description=__doc__)
    parser.add_argument("--saves", type=Path, nargs="*", default=[SAVES])
    parser.add_argument("--model", help="also measure with search by meaning, with this model")
    parser.add_argument("--cards", type=int, default=10_000)
    parser.add_argument("--sets", type=Path, help="a folder of evaluation sets, for real text")
    options = parser.parse_args()
    for file in options.saves:
        for each in {None, options.model}:
            quality(file, each)
    if options.cards:
        speed("generated", {card.path: card.text for card in generate(options.cards, 2027, 0)[0]})
    if options.cards and options.sets:
        speed("real", pieces_of(options.sets, options.cards))
