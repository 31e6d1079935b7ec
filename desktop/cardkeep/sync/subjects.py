"""A commit's subject, from the changes that were recorded since the last one."""

from cardkeep.core.open_vault import OpenVault
from cardkeep.notes.names import has_md
from cardkeep.notes.note import parse_note
from cardkeep.notes.secrets import find_secrets, mask
from cardkeep.sync.incoming import ACTION
from cardkeep.sync.rules import names_credential
from cardkeep.system.language import system_is_chinese
from cardkeep.vault.history import History
from cardkeep.vault.history_queries import Change

_ENGLISH, _CHINESE = 0, 1
_UNRECORDED = ("memory: sync", "memory: 自动同步")
_MERGE = ("memory: merge", "memory: 合并")
_KEEP = ("memory: keep the deleted notes", "memory: 保留被删除的笔记")
_APPEND, _WRITE = ("append to", "追加"), ("write", "写入")
_WORDS = {
    "rename": ("rename", "重命名"),
    "move": ("move", "移动"),
    "trash": ("delete", "删除"),
    "restore": ("restore", "恢复"),
    "link": ("link", "关联"),
    "unlink": ("unlink", "取消关联"),
    "undo": ("undo a change to", "撤销"),
    "import": ("import", "导入"),
}


def merge_subject(vault: OpenVault) -> str:
    return _MERGE[_language(vault)]


def keeping_subject(vault: OpenVault) -> str:
    return _KEEP[_language(vault)]


def subject_of(vault: OpenVault, after: int, paths: set[str]) -> str:
    """Word a commit's subject. It names one of `paths`, so never a file that stays."""
    history, language = vault.history, _language(vault)
    last: dict[str, Change] = {}
    for change in reversed(history.changes(after=after)):
        if change.action != ACTION:
            last |= {path: change for path in change.paths if path in paths}
    last = {path: change for path, change in last.items() if not names_credential(vault, path)}
    if not last:
        return _UNRECORDED[language]
    transactions = map(
        history.transaction, {change.id for change in last.values() if len(change.paths) > 1}
    )
    # A note that was moved counts once, under its old name.
    moved = {
        edit.path
        for transaction in transactions
        for edit in transaction.edits
        if edit.source in last
    }
    notes = [path for path in last if has_md(path) and path not in moved] or list(last)
    more = (f" and {len(notes) - 1} more", f" 等 {len(notes)} 篇")[language] * (len(notes) > 1)
    name = " ".join(mask(notes[0]).split())
    subject = f"memory: {_word(history, last[notes[0]], notes[0])[language]} {name}{more}"
    # Every unpushed message is checked for secrets, and a sync's own must not hold the push.
    return _UNRECORDED[language] if find_secrets(subject) else subject


def _language(vault: OpenVault) -> int:
    setting = vault.settings().language
    chinese = system_is_chinese() if setting == "system" else setting == "zh_CN"
    return _CHINESE if chinese else _ENGLISH


def _word(history: History, change: Change, path: str) -> tuple[str, str]:
    if change.action in _WORDS:
        return _WORDS[change.action]
    for edit in history.transaction(change.id).edits:
        if edit.path == path and edit.before and edit.after:
            old, new = (parse_note(data, path).body for data in (edit.before, edit.after))
            if new != old and new.startswith(old):
                return _APPEND
    return _WRITE
