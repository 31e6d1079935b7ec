import logging
import threading

import pytest

from cardkeep.system.logs import start_logging
from tests.support.vaults import Refused


def test_an_unexpected_error_is_logged_by_its_place_and_never_its_text(keeper, agent, monkeypatch):
    def fail(access, title):
        raise ValueError(title)

    # These put back what starting the log changes.
    for logger in (logging.getLogger(), logging.getLogger("cardkeep")):
        monkeypatch.setattr(logger, "handlers", [])
    monkeypatch.setattr(logging, "raiseExceptions", logging.raiseExceptions)
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    monkeypatch.setattr("cardkeep.operations.read.find_address", fail)
    start_logging(keeper.home)
    title = "Zanzibar"

    with pytest.raises(Refused, match=r"^io: .*log"):
        agent.read(title=title)
    logging.getLogger("some.library").warning("Bad input: %s", title)

    logging.getLogger().handlers[0].close()
    log = (keeper.home.logs / "cardkeep.log").read_text("utf-8")
    assert all(mark in log for mark in ("ValueError", "read.py", "some.library"))
    assert title not in log
