"""Search quality on evaluation sets, all pooled in one vault and asked over stdio.

A set is `{"cards": [{id, title, body, date}], "queries": [{text, relevant, group}]}`. Sets whose
names differ only after a hyphen share a row. Recall@k is the share of a query's relevant cards
among the first k results; MRR is the mean of 1/rank of the first one, and 0 beyond rank 10.
"""

import json
import statistics
from collections import defaultdict
from pathlib import PurePosixPath

CUTOFFS = (1, 5, 10)


def load_sets(folder):
    return {
        path.stem: json.loads(path.read_text("utf-8")) for path in sorted(folder.glob("*.json"))
    }


def write_cards(sets, vault):
    for card in (card for each in sets.values() for card in each["cards"]):
        title = json.dumps(card["title"], ensure_ascii=False)
        created = f"created: {card['date']}\n" if card.get("date") else ""
        text = f"---\ntitle: {title}\n{created}---\n\n{card['body']}\n"
        (vault / f"{card['id']}.md").write_text(text, "utf-8")


def scores(sets, search):
    """For each row: the number of queries, the recalls and the MRR. `search` gives paths."""
    rows = defaultdict(list)
    for name, each in sets.items():
        # A set that is split in two, such as by language, gets a row for each half too.
        split = len({query["group"] for query in each["queries"]}) == 2
        for query in each["queries"]:
            found = [PurePosixPath(path).stem for path in search(query["text"])]
            relevant = set(query["relevant"])
            recalls = [len(relevant.intersection(found[:k])) / len(relevant) for k in CUTOFFS]
            rank = next((1 / n for n, hit in enumerate(found[:10], 1) if hit in relevant), 0.0)
            row = name.partition("-")[0]
            rows[f"{row}, {query['group']}" if split else row].append((*recalls, rank))
    return {
        row: (len(results), *map(statistics.fmean, zip(*results, strict=True)))
        for row, results in rows.items()
    }
