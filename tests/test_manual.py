"""The manual's references say what the code does."""

import json
import re
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

from cardkeep.api import operations
from cardkeep.cli.commands import COMMANDS
from cardkeep.errors import CardkeepError
from cardkeep.server.tools import TOOLS, listings
from cardkeep.settings import Settings
from tests.support.systems import needs_shell

ROOT = Path(__file__).parents[1]
SOURCE = ROOT / "desktop" / "cardkeep"


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def first_cells(text):
    return " ".join(re.findall(r"(?m)^\| (\**`.*?) \|", text))


def blocks(name, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", page(name))


def undated(text):
    """Without the day, and without the version, which is a hash over the day too."""
    return re.sub(r"\d{4}-\d\d-\d\d|\b[0-9a-f]{16}\b", "*", text).strip()


def test_every_setting_is_listed_with_its_default():
    listed = re.findall(r"(?m)^\| `(\w+)` \| `(.*?)` \|", page("settings.md"))
    defaults = json.loads(msgspec.json.encode(Settings()))
    assert {key: json.loads(default) for key, default in listed} == defaults


def test_every_tool_is_listed_with_its_parameters():
    sections = dict(re.findall(r"(?s)\n## (\w+)\n(.*?)(?=\n## |$)", page("tools.md")))
    assert {name for name in sections if name.startswith("memory_")} == TOOLS.keys()
    for listing in listings(indexed=True):
        name, schema = listing["name"], listing["inputSchema"]
        cells = first_cells(re.split(r"\| (?:Mode|Further field|Form) \|", sections[name])[0])
        assert set(re.findall(r"`(\w+)`", cells)) == schema["properties"].keys()
        assert re.findall(r"\*\*`(\w+)`", cells) == schema.get("required", [])
    codes = set(re.findall(r"`(\w+)`", first_cells(sections["Failures"])))
    assert codes == {error.code for error in CardkeepError.__subclasses__()}


def test_every_command_is_listed():
    listed = set(re.findall(r"`cardkeep ([\w-]+)", first_cells(page("commands.md"))))
    assert listed == {name for name, command in COMMANDS.items() if command.summary}


@needs_shell
def test_the_example_commands_run(installation):
    (script,) = blocks("commands.md", "sh")
    env = installation.env | {"PATH": str(Path(sys.executable).parent)}
    subprocess.run(["/bin/sh", "-ec", script], env=env, check=True, capture_output=True)
    assert "Wednesdays" in installation.json("read", "Release day")["body"]


@pytest.mark.parametrize("name", ["first-steps.md", "first-steps.zh-CN.md"])
def test_the_exchange_in_first_steps_is_what_cardkeep_says(installation, name):
    calls, replies = blocks(name, "json"), blocks(name, "text")
    for call, reply in zip(calls, replies, strict=True):
        result = installation.pipe(name="my-agent").result(**json.loads(call))
        assert undated(result["content"][0]["text"]) == undated(reply)
    (card,), (file,) = blocks(name, "markdown"), installation.vault.rglob("*.md")
    assert undated(file.read_text("utf-8")) == undated(card)


def test_every_operation_is_listed_for_python_programs():
    kind = type(operations.SAVE)
    names = {name for name, value in vars(operations).items() if isinstance(value, kind)}
    assert set(re.findall(r"`([A-Z_]+)`", page("python.md"))) - {"CARDKEEP_HOME"} == names


def test_the_python_example_prints_what_the_page_says(installation):
    (script,), (printed,) = blocks("python.md", "python"), blocks("python.md", "text")
    command = [sys.executable, "-c", script]
    assert subprocess.check_output(command, env=installation.env, text=True) == printed


def test_the_files_that_contributors_are_sent_to_exist():
    for path in re.findall(r"`([a-z_/]+(?:\.py|/))`", page("architecture.md")):
        is_stored_data = path in ("words/", "models/")
        assert is_stored_data or (ROOT / path).exists() or (SOURCE / path).exists(), path


def test_links_between_pages_lead_somewhere():
    for file in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")):
        text = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", file.read_text("utf-8"))
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            linked = file.parent / target if target else file
            assert linked.exists(), f"{file.name} links to {target}"
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", linked.read_text("utf-8"))
                assert anchor in [
                    re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings
                ]
