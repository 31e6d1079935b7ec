"""Gather a vault of real notes from npm packages, and queries with one right note each.

The notes are the packages' manuals, READMEs and changelogs, some of them in Chinese. They are
installed into the work folder, none of their scripts is run, and they never enter this project.
"""

import json
import random
import re
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from cardkeep.search.tokens import stem
from tests.benchmarks.side_by_side import card_key

PACKAGES = (
    "@dcloudio/uni-ui@1.5.12",
    "@pnp/cli-microsoft365@11.11.0",
    "bun-types@1.4.4",
    "egg@4.0.10",
    "gatsby@5.16.1",
    "linux-command@1.22.0",
    "next@16.5.0",
    "npm@12.2.3",
    "react-scripts@5.0.1",
    "tdesign-miniprogram@1.16.0",
)
"""They come with their dependencies, whose versions npm chooses."""
LEAST_NOTES = 5000
NAME_QUERIES, OTHER_QUERIES = 100, 25

_GENERIC = re.compile(r"readme|index|change|history|licen[cs]e|security|contributing", re.I)
_WORD = re.compile(r"(?<!\S)[a-z]{5,12}(?!\S)")
_SENTENCE = re.compile(r"(?<!\S)[A-Z][a-z]+(?: [a-z]+){6,14}(?=\.\s)")
_CHINESE = re.compile("[\u4e00-\u9fff]{8,14}")

Notes = dict[str, str]
"""Each note's text, by its path in the vault."""


def install(folder: Path) -> Path:
    """The packages' `node_modules`, installed only if they are not there yet."""
    record, wanted = folder / "installed", " ".join(PACKAGES)
    if not (record.exists() and record.read_text() == wanted):
        flags = "--ignore-scripts --no-audit --no-fund --no-package-lock --legacy-peer-deps"
        command = ["npm", "install", "--prefix", str(folder), "--omit=optional", "--loglevel=error"]
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run([*command, *flags.split(), *PACKAGES], check=True, stdout=subprocess.DEVNULL)
        record.write_text(wanted)
    return folder / "node_modules"


def gather(modules: Path) -> Notes:
    """Each distinct Markdown or MDX file, in its package's folder, with a name of its own."""
    notes: Notes = {}
    texts, keys = set(), set()
    for file in sorted(modules.rglob("*.md*")):
        if file.suffix not in (".md", ".mdx") or not file.is_file():
            continue
        text = file.read_bytes().decode(errors="replace")
        inside = file.with_suffix("").as_posix().rpartition("/node_modules/")[2]
        parts = [re.sub(r"[\W_]+", " ", part).strip() for part in inside.split("/")]
        # As in a person's vault, a name says what the note is about: "chalk readme".
        shortest = 2 if _GENERIC.match(parts[-1]) else 1
        names = (" ".join(parts[-count:]) for count in range(shortest, len(parts) + 1))
        name = next((name for name in names if card_key(name) not in keys), "")
        if name and text.strip() and text not in texts:
            notes[f"{parts[0]} notes/{name}.md"] = text
            texts.add(text)
            keys.add(card_key(name))
    return notes


def make_queries(rng: random.Random, notes: Notes) -> list[dict[str, str]]:
    lowered = {path: text.lower() for path, text in notes.items()}
    holders = defaultdict(set)
    for path, text in lowered.items():
        for word in re.findall(r"[a-z]+", text):
            holders[word].add(path)
    by_start = defaultdict(set)
    for word, paths in holders.items():
        by_start[word[:4]] |= paths

    def keywords(path: str) -> str:
        words = sorted(set(_WORD.findall(notes[path])))
        chosen = rng.sample(words, 3) if len(words) >= 3 else []
        is_alone = chosen and len(set.intersection(*(holders[word] for word in chosen))) == 1
        return " ".join(chosen) if is_alone else ""

    def rare_word(path: str) -> str:
        """A word that no other note has, even with another ending."""
        words = (word for word in _WORD.findall(notes[path]) if stem(word) == word)
        return next((word for word in words if len(by_start[word[:4]]) == 1), "")

    def quotation(pattern: re.Pattern[str]) -> Callable[[str], str]:
        def of(path: str) -> str:
            found = rng.choice(pattern.findall(notes[path]) or [""]).lower()
            return found if found and sum(found in text for text in lowered.values()) == 1 else ""

        return of

    def queries(kind: str, wording: Callable[[str], str], count: int) -> Iterator[dict[str, str]]:
        worded = ((path, wording(path)) for path in rng.sample(sorted(notes), len(notes)))
        found = islice(((path, text) for path, text in worded if text), count)
        # The first ones probe for a finished index, so they are the last to be indexed.
        for path, text in sorted(found, reverse=True):
            yield {"kind": kind, "query": text, "title": Path(path).stem, "path": path}

    return [
        *queries("name", lambda path: Path(path).stem, NAME_QUERIES),
        *queries("en_keywords", keywords, OTHER_QUERIES),
        *queries("en_sentence", quotation(_SENTENCE), OTHER_QUERIES),
        *queries("zh_substring", quotation(_CHINESE), OTHER_QUERIES),
        *queries("rare_word", rare_word, OTHER_QUERIES),
    ]


def real_corpus(folder: Path, seed: int) -> Path:
    """A folder with vault/ and queries.json, made only if it is not there yet."""
    out = folder / f"corpus-real-{seed}"
    if not (out / "queries.json").exists():
        notes = gather(install(folder / "packages"))
        if len(notes) < LEAST_NOTES:
            raise SystemExit(f"The packages have only {len(notes)} notes. Add some to PACKAGES.")
        shutil.rmtree(out, ignore_errors=True)
        for path, text in notes.items():
            (out / "vault" / path).parent.mkdir(parents=True, exist_ok=True)
            (out / "vault" / path).write_bytes(text.encode())
        queries = make_queries(random.Random(seed), notes)
        (out / "queries.json").write_text(json.dumps(queries, ensure_ascii=False), "utf-8")
    return out


def description(corpus: Path) -> str:
    files = [file.read_bytes() for file in (corpus / "vault").rglob("*.md")]
    chinese = sum(bool(_CHINESE.search(data.decode())) for data in files)
    megabytes = sum(map(len, files)) / 1e6
    return f"{len(files):,} real notes, {megabytes:.0f} MB, {chinese} with Chinese"
