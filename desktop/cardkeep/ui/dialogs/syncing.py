"""The dialog that previews a first sync. Sync is turned on here and nowhere else."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from cardkeep.curation.syncing import FirstSync, answer_preview, first_sync
from cardkeep.errors import CardkeepError
from cardkeep.notes.names import fold
from cardkeep.sync.holds import Held
from cardkeep.ui.dialogs.base import Dialog
from cardkeep.ui.parts.basics import Banner, label, styled
from cardkeep.ui.parts.rows import Row, RowList
from cardkeep.ui.session import Session
from cardkeep.ui.words import abridged, counted, tr
from cardkeep.vault.layout import TRASH


def file_rows(*groups: tuple[list[str], str], flagged: bool = False) -> list[Row[str]]:
    """Make one row for each path, with the remark of the first group that has it."""
    rows: dict[str, Row[str]] = {}
    for paths, remark in groups:
        for path in paths:
            rows.setdefault(path, Row(path, path, path, remark, flagged=flagged))
    return list(rows.values())


def _under(folders: Sequence[str], paths: list[str]) -> list[str]:
    starts = tuple(f"{fold(folder)}/" for folder in folders)
    return [path for path in paths if fold(path).startswith(starts)]


def tracked_warning(paths: list[str]) -> str:
    return counted(
        "Git already tracks {count} credential note: {names}. What it has committed stays in its "
        "history.",
        "Git already tracks {count} credential notes: {names}. What it has committed stays in its "
        "history.",
        len(paths),
        names=abridged(paths),
    )


class SyncDialog(Dialog):
    """A dialog that lists what would be pushed, and turns sync on if the person agrees."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, tr("Turn on sync?"), 600)
        self._session = session
        self._summary = label(tr("Looking at what would be pushed…"))
        self._everything, self._secrets, self._tracked = Banner(), Banner(), Banner()
        self.credentials = QCheckBox(tr("Push these credential notes too, and their later changes"))
        self.credentials.setChecked(session.state.settings.sync_credentials == "yes")
        self.credentials.hide()
        self.secrets = QCheckBox(
            tr("Push these secrets too. Whoever can read the remote will see them.")
        )
        self.secrets.hide()
        self._url = ""
        self._held: list[Held] = []
        self.files = styled(RowList[str](tr("What would be pushed")), "box")
        above = (self._summary, self._everything, self._secrets, self.secrets)
        for widget in (*above, self.files, self._tracked, self.credentials):
            self.content.addWidget(widget, 1 if widget is self.files else 0)
        self.resize(680, 580)
        self.offer(tr("Cancel"), self.reject).setDefault(True)
        self._agree = self.offer(tr("Turn on and sync"), self._turn_on, "primary")
        self._agree.setEnabled(False)
        self.close_with_vault(session)
        session.read(self, first_sync, self._show, self._stop, lane="long")

    def _show(self, preview: FirstSync) -> None:
        found, self._held, author = preview
        self._url = found.url
        place = tr(
            "Cardkeep will commit this vault, and sync it with the branch {branch} of {url}.",
            branch=found.branch,
            url=found.url,
        )
        files = counted(
            "{count} file would be pushed now.",
            "{count} files would be pushed now.",
            len(found.files),
        )
        commits = counted(
            "So would {count} commit of yours, with any files outside the vault that it holds.",
            "So would {count} commits of yours, with any files outside the vault that they hold.",
            found.commits,
        )
        lines = [place, files]
        if found.commits:
            lines.append(commits)
        lines.append(tr("Each commit names you as {author}.", author=author))
        self._summary.setText("\n".join(lines))
        self._everything.announce(
            tr(
                "Folders that are hidden from agents are pushed too, and so is the trash. Whoever "
                "can read the remote can read them."
            ),
            "info",
        )
        hidden = self._session.state.settings.hidden_folders
        secrets = counted(
            "{count} file seems to hold a secret. It stays on this computer unless you tick the "
            "box below.",
            "{count} files seem to hold secrets. They stay on this computer unless you tick the "
            "box below.",
            len(found.held),
        )
        if any(file.committed for file in self._held):
            secrets = tr(
                "A commit of yours seems to hold a secret. Nothing is pushed until you take it "
                "out, or tick the box below."
            )
        self._secrets.announce(secrets if found.held else "", "error")
        self.secrets.setVisible(bool(found.held))
        tracked = found.tracked_credentials
        self._tracked.announce(tracked_warning(tracked) if tracked else "")
        self.credentials.setVisible(bool(tracked))
        rows = file_rows(
            (found.held, tr("Seems to hold a secret")),
            (found.with_secrets, tr("Seems to hold a secret, but would not be held back")),
            (tracked, tr("A credential note that git already tracks")),
            flagged=True,
        )
        warned = {row.key for row in rows}
        others = file_rows(
            (found.repositories, tr("Not synced, as it is a git repository of its own")),
            (found.too_large, tr("Too large to sync")),
            (found.kept_back, tr("Stays on this computer, as credentials do")),
            (_under(hidden, found.files), tr("Hidden from agents, and would be pushed")),
            (_under([TRASH], found.files), tr("In the trash, and would be pushed")),
            (found.files, tr("Would be pushed")),
        )
        self.files.placeholder = tr("Nothing is waiting to be pushed.")
        self.files.fill(rows + [row for row in others if row.key not in warned])
        self._agree.setEnabled(True)

    def _stop(self, error: CardkeepError) -> None:
        self._summary.setText(tr("This vault cannot be synced yet."))
        self.files.hide()
        self.refuse(error)
        self.fit()

    def _turn_on(self) -> None:
        allow = self.secrets.isChecked()
        answer = partial(answer_preview, url=self._url, held=self._held, allow=allow)
        self._session.read(self, answer, lambda _: self._configure(), self.refuse, lane="write")

    def _configure(self) -> None:
        changes: dict[str, object] = {"sync_enabled": True}
        if not self.credentials.isHidden():
            changes["sync_credentials"] = "yes" if self.credentials.isChecked() else "no"
        self._session.configure(self, changes, lambda _: self._finish(), self.refuse)

    def _finish(self) -> None:
        self._session.sync_now()  # If it was on already, and has only waited for this consent.
        self.accept()
