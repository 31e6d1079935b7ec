import pytest

from cardkeep.notes.roles import Role
from cardkeep.search.indexer import workers
from cardkeep.system.workers import Worker
from cardkeep.vault.folder import Folder


@pytest.mark.parametrize("answers_before_stopping", [1000, 3])
def test_workers_digest_every_file_once_and_in_order(
    tmp_path, monkeypatch, answers_before_stopping
):
    files = [(f"Note {number}.md", Role.CARD) for number in range(60)]
    for path, _ in files:
        (tmp_path / path).write_text(f"All about {path}")
    answered = []

    class Mortal(Worker):
        def receive(self):
            if len(answered) >= answers_before_stopping:
                raise EOFError
            answered.append(digests := super().receive())
            return digests

    monkeypatch.setattr(workers, "Worker", Mortal)
    monkeypatch.setattr(workers, "_WORTH_WORKERS", 1)
    monkeypatch.setattr(workers, "_BATCH_SIZE", 2)
    monkeypatch.setattr("os.cpu_count", lambda: 2)

    digests = [each for batch in workers.digest_all(Folder(tmp_path), files) for each in batch]

    assert answered
    assert [each.path for each in digests if each.words] == [path for path, _ in files]
