"""`cardkeep import`, as a process."""

import os
import subprocess

import pytest

from tests.support.vaults import SAMPLES, snapshot

GRAPH = SAMPLES / "imports" / "mcp-memory" / "memory.jsonl"


@pytest.mark.parametrize("running", [False, True])
def test_preview_import_and_undo_with_and_without_the_app(installation, running):
    if running:
        installation.serve()
    installation.folder = GRAPH.parent

    preview = installation.run("import", GRAPH.name, stdin="y\n")
    assert preview.returncode == 0
    assert "8 new cards" in preview.stdout
    assert "--yes" in preview.stderr
    assert snapshot(installation.vault) == {}

    result = installation.json("import", GRAPH.name, "--yes")
    assert (result["state"], result["created"]) == ("imported", 8)
    assert installation.json("search", "oolong")["total"] == 1
    assert "Nothing new" in installation.run("import", GRAPH, "--yes").stdout

    assert installation.json("undo")["id"] == result["change"]
    assert snapshot(installation.vault) == {}


@pytest.mark.parametrize(("answer", "status", "cards"), [(b"y\n", 0, 8), (b"\n", 1, 0)])
def test_a_terminal_is_asked(installation, answer, status, cards):
    keyboard, terminal = pytest.importorskip("pty").openpty()
    os.write(keyboard, answer)

    process = installation.start("import", GRAPH, stdin=terminal, stderr=subprocess.PIPE)
    shown = process.communicate(timeout=120)[1].decode()
    os.close(keyboard)
    os.close(terminal)

    assert shown.index("8 new cards") < shown.index("Import? [y/N]")
    assert (process.returncode, len(list(installation.vault.rglob("*.md")))) == (status, cards)


def test_another_vault_gets_the_cards_and_skipped_lines_are_printed(installation, tmp_path):
    (other := tmp_path / "other").mkdir()
    (source := tmp_path / "memory.json").write_bytes(GRAPH.read_bytes() + b"\n{oops")

    done = installation.run("import", source, "--yes", "--vault", other)

    assert "Skipped: memory.json, line 16 is not valid JSON." in done.stdout
    assert len(list(other.rglob("*.md"))) == 8
    assert snapshot(installation.vault) == {}


@pytest.mark.parametrize(("source", "code"), [("", "invalid"), ("nowhere", "not_found")])
def test_a_missing_source_fails_in_one_line(installation, source, code):
    done = installation.run("import", source, "--yes")

    assert done.returncode == 1
    assert done.stderr.startswith(f"cardkeep: {code}: ")
    assert done.stderr.count("\n") == 1
