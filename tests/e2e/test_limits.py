"""Input past a limit is refused by a server that has little memory and processor time."""

import sys

import pytest

from tests.support.vaults import Refused

MIB = 2**20
pytestmark = pytest.mark.skipif(
    sys.platform != "linux", reason="caps another process, as Linux can"
)


def test_every_limit_is_named_under_a_cap(installation):
    import resource

    vault = installation.vault
    for name in ("Huge.md", "huge.png"):
        with (vault / name).open("wb") as file:
            file.truncate(8000 * MIB)
    laughs = "".join(f"k{n + 1}: &k{n + 1} [{', '.join([f'*k{n}'] * 9)}]\n" for n in range(20))
    for name, properties in {
        "Wide": f"a: {'x' * 70_000}\n",
        "Deep": f"a: {'[' * 20_000}{']' * 20_000}\n",
        "Laughs": f"k0: &k0 [x]\n{laughs}",
    }.items():
        (vault / f"{name}.md").write_text(f"---\n{properties}---\nFindable.")
    server = installation.serve()
    resource.prlimit(server.pid, resource.RLIMIT_DATA, (700 * MIB,) * 2)
    resource.prlimit(server.pid, resource.RLIMIT_CPU, (15,) * 2)
    agent = installation.pipe()

    for attempt, limit in (
        (lambda: agent.read(title="Huge"), "10 MiB"),
        (lambda: agent.update(title="Wide", importance=5), "64 KiB"),
        (lambda: agent.update(title="Deep", importance=5), "32"),
        (lambda: agent.update(title="Laughs", importance=5), "64 KiB"),
        (lambda: agent.save(title="A", content="[[" * 3 * MIB), "4 MiB"),
        (lambda: agent.save(title="A", content="password: " * 300_000), "4000"),
        (lambda: agent.save(title="A", content="B", tags=["tag"] * 300_000), "64 KiB"),
        (lambda: agent.search(query="*a" * MIB), "2000"),
    ):
        with pytest.raises(Refused, match=f"^too_long: .*{limit}"):
            attempt()

    assert "20 MiB" in agent.save(title="Picture", content="![[huge.png]]")["warnings"][0]
    assert len(agent.found("findable")) == 3
    assert server.poll() is None
