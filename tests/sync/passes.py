"""Passes on several machines."""

from tests.sync.machines import script


def settle(*machines):
    for machine in (*machines, *machines[:-1]):
        machine.sync()
    assert len({machine.git("rev-parse", "HEAD") for machine in machines}) == 1


def edit_while_merging(machine, tmp_path, command):
    """Run a shell command in the vault after the pass's commit, as the other side is read."""
    once = tmp_path / "edited"
    edit = f"[ -e {once} ] || (touch {once}; cd '{machine.vault}'; {command}); cat"
    machine.git("config", "filter.edit.smudge", str(script(tmp_path / "edit", edit)))
    (machine.top / ".git/info/attributes").write_text("*.md filter=edit\n")
