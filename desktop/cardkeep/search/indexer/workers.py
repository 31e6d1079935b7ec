"""Digesting many files on all cores."""

import logging
import os
from collections import deque
from collections.abc import Generator
from contextlib import ExitStack, closing

from cardkeep.notes.roles import Role
from cardkeep.search.indexer.digest import Digest, digest
from cardkeep.system.workers import STOPPED, Worker
from cardkeep.vault.folder import Folder

log = logging.getLogger(__name__)

Batch = list[tuple[str, Role]]
_BATCH_SIZE = 100
_WORTH_WORKERS = 1500
_MOST_WORKERS = 4


def digest_all(folder: Folder, files: Batch) -> Generator[list[Digest], None, None]:
    batches = deque(files[at : at + _BATCH_SIZE] for at in range(0, len(files), _BATCH_SIZE))
    cores = min(os.cpu_count() or 1, _MOST_WORKERS)
    if cores > 1 and sum(role is Role.CARD for _, role in files) >= _WORTH_WORKERS:
        try:
            yield from _in_workers(folder, batches, cores)
        except STOPPED:
            log.warning("An indexing worker stopped; going on without workers.")
    for batch in batches:
        yield _digest_batch(folder, batch)


def _in_workers(
    folder: Folder, batches: deque[Batch], count: int
) -> Generator[list[Digest], None, None]:
    """Digest batches in worker processes, taking each off `batches` once it is done."""
    with ExitStack() as stack:
        busy = deque(stack.enter_context(closing(Worker())) for _ in range(count))
        for worker, batch in zip(busy, batches, strict=False):
            worker.send(_digest_batch, folder, batch)
        while batches:
            worker = busy[0]
            busy.rotate(-1)
            digests = worker.receive()
            if len(batches) > count:
                worker.send(_digest_batch, folder, batches[count])
            batches.popleft()
            yield digests


def _digest_batch(folder: Folder, batch: Batch) -> list[Digest]:
    return [digest(folder, path, role) for path, role in batch]
