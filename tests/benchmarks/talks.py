"""Generated transcripts of every client."""

import itertools
import os
from pathlib import Path
from unittest.mock import patch

from cardkeep.transcripts.readers import READERS
from tests.benchmarks.corpus import Writer
from tests.support.conversations import days_ago
from tests.support.transcripts import transcript

PROJECTS, EXCHANGES, CALLS, QUERIES = 20, 10, 4, 200


def agents_in(folder):
    """A block in which every client keeps its transcripts in this folder, and not the user's."""
    variables = "CLAUDE_CONFIG_DIR CODEX_HOME DSH_HOME GEMINI_CLI_HOME XDG_DATA_HOME"
    return patch.dict(os.environ, {name: str(folder / name) for name in variables.split()})


def write_transcripts(folder, count, megabytes, rng):
    """Conversations of all clients, in which tools print Python's own library. Gives queries."""
    code = "".join(
        file.read_text("utf-8") for file in sorted(Path(os.__file__).parent.glob("*.py"))
    )
    writer, queries = Writer(rng), []
    size = megabytes * 1_000_000 // (count * EXCHANGES * CALLS)
    for number, client in zip(range(count), itertools.cycle(READERS)):
        project = folder / "code" / f"project{rng.randrange(PROJECTS)}"
        (project / ".git").mkdir(parents=True, exist_ok=True)
        talk, is_chinese = transcript(client, project), number % 3 == 0
        clock = itertools.count(days_ago(rng.uniform(1, 300)), 20)
        for _ in range(EXCHANGES):
            question = " ".join(writer.sentence(is_chinese) for _ in range(2))
            talk.user(question, next(clock))
            for _ in range(CALLS):
                start = rng.randrange(len(code) - size)
                talk.tool("Bash", {"command": "cat module.py"}, code[start : start + size])
            talk.assistant(" ".join(writer.sentence(is_chinese) for _ in range(12)), next(clock))
        queries.append(question[:6] if is_chinese else " ".join(question.split()[1:5]))
    return rng.choices(queries, k=QUERIES)
