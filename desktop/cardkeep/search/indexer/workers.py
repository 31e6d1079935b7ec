"""Digesting many files on all cores."""

import logging
import os
from collections import deque
from collections.abc import Generator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from queue import SimpleQueue

from cardkeep.notes.roles import Role
from cardkeep.search.indexer.digest import Digest, digest
from cardkeep.search.tokens import cache_more_words
from cardkeep.system.workers import STOPPED, Worker
from cardkeep.vault.folder import Folder

log = logging.getLogger(__name__)

Batch = list[tuple[str, Role]]
_BATCH_SIZE = 100
_WORTH_WORKERS = 1500
_MOST_WORKERS = 4
_BATCHES_AHEAD = 16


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
    """Digest batches in worker processes, taking each off `batches` once it is done.

    Notes differ greatly in length, so a batch goes to whichever worker is free.
    """
    idle: SimpleQueue[Worker] = SimpleQueue()

    def run(batch: Batch) -> list[Digest]:
        worker = idle.get()
        try:
            worker.send(_digest_in_worker, folder, batch)
            digests: list[Digest] = worker.receive()
            return digests
        finally:
            idle.put(worker)

    with ExitStack() as stack:
        for _ in range(count):
            idle.put(stack.enter_context(closing(Worker())))
        pool = ThreadPoolExecutor(count, "index-worker")
        stack.callback(pool.shutdown, cancel_futures=True)
        due: deque[Future[list[Digest]]] = deque()
        while batches:
            while len(due) < min(len(batches), _BATCHES_AHEAD):
                due.append(pool.submit(run, batches[len(due)]))
            digests = due.popleft().result()
            batches.popleft()
            yield digests


def _digest_in_worker(folder: Folder, batch: Batch) -> list[Digest]:
    cache_more_words()
    return _digest_batch(folder, batch)


def _digest_batch(folder: Folder, batch: Batch) -> list[Digest]:
    return [digest(folder, path, role) for path, role in batch]
