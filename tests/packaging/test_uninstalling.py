"""Uninstalling leaves no agent with a hook that names a missing program."""

import json
import subprocess
from pathlib import Path

from tests.support.systems import needs_shell
from tests.sync.machines import script

PACKAGING = Path(__file__).parents[2] / "packaging"


def test_all_means_every_agent_that_starts_this_copy(installation, account):
    for client in ("claude-code", "dsh", "opencode", "trae", "zed"):
        installation.json("connect", client)
    other = json.dumps({"mcpServers": {"cardkeep": {"command": "/other/cardkeep"}}})
    (theirs := account / ".lmstudio" / "mcp.json").parent.mkdir()
    theirs.write_text(other)
    (account / ".cursor").mkdir()
    (account / ".cursor" / "mcp.json").write_text("{broken")

    done = installation.run("disconnect", "--all", "--json")

    gone = {outcome["id"] for outcome in json.loads(done.stdout)}
    assert gone == {"claude-code", "dsh", "opencode", "trae", "zed"}
    assert (done.returncode, "mcp.json" in done.stderr) == (1, True)
    assert not (account / ".claude" / "settings.json").exists()
    assert theirs.read_text() == other


@needs_shell
def test_removing_the_package_does_so_as_each_person_and_upgrading_does_not(tmp_path):
    people = [("ann", 1000, tmp_path), ("daemon", 1, tmp_path), ("gone", 1001, tmp_path / "gone")]
    lines = "\n".join(f"{name}:x:{id_}:1::{home}:/bin/sh" for name, id_, home in people)
    script(tmp_path / "getent", f"echo '{lines}'")
    script(tmp_path / "timeout", 'echo "$@"; exit 1')

    def run(action):
        command = ["/bin/sh", PACKAGING / "linux" / "prerm", action]
        return subprocess.check_output(command, env={"PATH": str(tmp_path)}, text=True)

    [line] = run("remove").splitlines()
    assert "runuser -u ann" in line
    assert line.endswith("/opt/cardkeep/cardkeep disconnect --all")
    assert run("upgrade") == ""
