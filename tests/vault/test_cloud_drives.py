"""A file that a cloud drive has offloaded is neither downloaded nor taken for absent."""

import builtins
import os
from types import SimpleNamespace

import pytest

from tests.support.vaults import Refused, eventually

MARKS = {"OneDrive": {"st_file_attributes": 0x400020}, "iCloud": {"st_flags": 0x40000000}}


@pytest.fixture(params=MARKS)
def cloud(request, monkeypatch):
    """The names in `offloaded` have the system's mark, and opening one is a download."""
    cloud, stat, open_ = SimpleNamespace(offloaded=set(), downloads=[]), os.stat, builtins.open

    def marking(place, **options):
        status = stat(place, **options)
        if os.path.basename(str(place)) not in cloud.offloaded:
            return status
        fields = {name: getattr(status, name) for name in dir(status) if name.startswith("st_")}
        return SimpleNamespace(**fields | MARKS[request.param])

    def noting(place, *arguments, **options):
        cloud.downloads += cloud.offloaded & {os.path.basename(str(place))}
        return open_(place, *arguments, **options)

    monkeypatch.setattr(os, "stat", marking)
    monkeypatch.setattr("builtins.open", noting)
    return cloud


def test_an_offloaded_note_is_named_and_indexed_once_it_is_back(keeper, agent, cloud):
    cloud.offloaded.add("Far.md")
    note = keeper.write("03-Knowledge/Far.md", "Kestrel.")

    assert (agent.found("kestrel"), agent.found("far")) == ([], ["03-Knowledge/Far.md"])
    agent.stats()
    assert "Far.md is only in the cloud" in agent.text
    with pytest.raises(Refused, match="only in the cloud"):
        agent.save(title="Far", content="More.")
    assert (os.listdir(note.parent), cloud.downloads) == (["Far.md"], [])

    cloud.offloaded.clear()
    keeper.manager.start()
    eventually(lambda: agent.found("kestrel"))


def test_a_note_that_leaves_for_the_cloud_is_still_found(keeper, agent, cloud):
    keeper.write("Far.md", "Kestrel.")
    assert agent.found("kestrel") == ["Far.md"]
    keeper.restart()
    cloud.offloaded.add("Far.md")
    keeper.open_vault.indexer.mark_dirty(["Far.md"])

    assert (keeper.agent().found("kestrel"), cloud.downloads) == (["Far.md"], [])


def test_nothing_is_written_in_the_place_of_iclouds_stand_in(keeper, agent):
    path = agent.save(title="Far", content="Kestrel.")["path"]
    (note := keeper.vault / path).rename(note.with_name(".Far.md.icloud"))
    keeper.rescan()

    with pytest.raises(Refused, match="only in the cloud"):
        agent.save(title="Far", content="More.")
    assert os.listdir(note.parent) == [".Far.md.icloud"]
