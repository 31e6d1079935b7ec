"""INDEX.md, KB.md, the coverage block of MEMORY.md, and CHANGELOG.md."""

import re
from collections import defaultdict
from datetime import date, datetime

from cardkeep.core.access import Access
from cardkeep.core.indexed_layout.dialect import (
    DOMAINS,
    INBOX,
    KNOWLEDGE,
    PERSONAL_DOMAINS,
    first_line,
)
from cardkeep.errors import NotFound, OutsideVault
from cardkeep.notes.masking import Masker
from cardkeep.notes.note import Note, parse_note
from cardkeep.notes.roles import Role
from cardkeep.notes.secrets import mask
from cardkeep.search.catalog import Entry
from cardkeep.search.indexer.digest import entry_of
from cardkeep.vault import generated_files, layout
from cardkeep.vault.file_edits import FileEdit, paths_of
from cardkeep.vault.folder import is_under

Domains = dict[str, list[Entry]]

_COVERED_TITLES = 8
_DAY = re.compile(rb"\d{4}-\d\d-\d\d")
_NO_FILING = ("", "", "", "")


def domain_of(entry: Entry) -> str:
    return (entry.filing and entry.filing[1]) or INBOX


def generated_edits(
    access: Access, edits: list[FileEdit], *, redate: bool = False
) -> list[FileEdit]:
    """The edits that bring the generated files up to date once `edits` are applied."""
    domains = _domains(access, edits)
    taken = paths_of(edits)
    result = []
    for path in (generated_files.INDEX, generated_files.KB, generated_files.MEMORY):
        if path in taken or not _is_writable(access, path):
            continue
        old = _read(access, path)
        new = _renewed(path, old, domains)
        # A new day alone is no reason to write: it would only give sync something to merge.
        if new != old and (redate or not old or not new or _undated(old) != _undated(new)):
            result.append(FileEdit(path, old, new, derived=True))
    return result


def keeps_index(access: Access) -> bool:
    """Whether Cardkeep generates INDEX.md. One that is written by hand is left alone."""
    return generated_files.is_generated_index(
        _read(access, generated_files.INDEX, whole=False) or b""
    )


def keeps_coverage(access: Access) -> bool:
    """Whether MEMORY.md has a coverage block that Cardkeep can write."""
    path = generated_files.MEMORY
    has_block = generated_files.marks_indexed(path, _read(access, path) or b"")
    return has_block and _is_writable(access, path)


def as_of_now(access: Access, note: Note) -> Note:
    """A generated file as it would be written now, without what has since been hidden."""
    return parse_note(_renewed(note.path, note.data, _domains(access, [])) or b"", note.path)


def changelog_edits(access: Access, note: Note, text: str, *, appended: bool) -> list[FileEdit]:
    secret = note.is_credential or access.folder.in_credentials(note.path)
    unlisted = secret or is_under(note.path, access.vault.hidden(access.settings))
    if unlisted or not access.layout.indexed or not _is_writable(access, generated_files.CHANGELOG):
        return []
    old = _read(access, generated_files.CHANGELOG)
    log = old or f"{generated_files.CHANGELOG_HEAD}\n\n".encode()
    end = b"\r\n" if b"\r\n" in log[:200] else b"\n"
    when, action = f"{datetime.now():%Y-%m-%d %H:%M}", "追加" if appended else "写入"
    line = f"- {when} `{note.path}` {action} — {first_line(mask(text))[:60]}"
    new = log + (b"" if log.endswith(b"\n") else end) + line.encode() + end
    return [FileEdit(generated_files.CHANGELOG, old, new, derived=True)]


def changelog_without(access: Access, versions: list[Note]) -> list[FileEdit]:
    """The edit that removes an erased note's lines from the changelog, which quotes its text.

    `versions` are the note's versions, the erased one first.
    """
    if not access.layout.has_changelog or not (old := _read(access, generated_files.CHANGELOG)):
        return []
    erased = versions[0].path
    paths = {note.path for note in versions} | {erased.removeprefix(f"{layout.TRASH}/")}

    def is_about_it(line: str) -> bool:
        path = next((path for path in paths if f" `{path}` " in line), None)
        if path and path != erased and access.folder.holds(path):  # Another note has that name now.
            return any(line.partition(" — ")[2].strip() in note.text for note in versions)
        return path is not None

    kept = (line for line in old.splitlines(True) if not is_about_it(line.decode(errors="replace")))
    return [FileEdit(generated_files.CHANGELOG, old, b"".join(kept), derived=True)]


def _is_writable(access: Access, path: str) -> bool:
    """Whether a generated file may be written. A symbolic link or read-only file is skipped."""
    folder = access.folder
    return not (folder.is_read_only(path) if folder.status(path) else folder.holds(path))


def _read(access: Access, path: str, *, whole: bool = True) -> bytes | None:
    most = -1 if whole else generated_files.HEAD_BYTES
    try:
        return access.folder.read(path, generated_files.LARGEST_GENERATED, most=most).data
    except (NotFound, OutsideVault):
        return None


def _undated(data: bytes) -> bytes:
    return _DAY.sub(b"", data, count=1)


def _domains(access: Access, edits: list[FileEdit]) -> Domains:
    """The cards after `edits`, by declared domain, in path order."""
    entries = {entry.path: entry for entry in access.catalog.entries()}
    for edit in edits:
        entries.pop(edit.source or edit.path, None)
        if edit.after is not None and access.layout.role(edit.path) is Role.CARD:
            note = access.folder.note(edit.after, edit.path)
            entries[edit.path] = entry_of(note, Masker(note), Role.CARD)
    hidden = access.vault.hidden(access.settings)
    domains: Domains = defaultdict(list)
    for path in sorted(entries):
        entry = entries[path]
        if entry.is_live and not (hidden and is_under(path, hidden)):
            domains[domain_of(entry)].append(entry)
    return domains


def _renewed(path: str, old: bytes | None, domains: Domains) -> bytes | None:
    if path == generated_files.MEMORY:
        return old and _with_coverage(old, domains)
    if old is not None and old.strip() and not generated_files.is_generated_index(old):
        return old  # Written by hand.
    if path == generated_files.KB and old is None and not domains[KNOWLEDGE]:
        return None
    new = _index(domains) if path == generated_files.INDEX else _knowledge(domains[KNOWLEDGE])
    return new.replace(b"\n", b"\r\n") if old and b"\r\n" in old[:200] else new


def _document(title: str, count: int, blocks: list[str]) -> bytes:
    stamp = f"> {count} 篇 · {date.today()} {generated_files.GENERATED_MARK}"
    return ("\n\n".join([f"# {title}", stamp, *blocks]).rstrip() + "\n").encode()


def _listed(entries: list[Entry]) -> list[Entry]:
    """The entries that may be named. A credential is only counted, as is an unread file."""
    return [entry for entry in entries if entry.version and not entry.credential]


def _line(text: str) -> str:
    return " ".join(text.split()) if "\n" in text else text


def _index(domains: Domains) -> bytes:
    blocks = ["> 知识层另有 `KB.md`，此处不列。"]
    for domain in (*PERSONAL_DOMAINS, *sorted(domains.keys() - set(DOMAINS))):
        lines = [f"## {_line(domain)}"]
        for entry in _listed(domains[domain]):
            line = f"- `{entry.path}` — {entry.summary}"
            if domain in DOMAINS:
                kind, _, scope, _ = entry.filing or _NO_FILING
                line += f" | {kind or 'note'}{scope and '·'}{scope} | {'、'.join(entry.keywords)}"
            lines.append(_line(line))
        if len(lines) > 1:
            blocks.append("\n".join(lines))
    count = sum(len(entries) for domain, entries in domains.items() if domain != KNOWLEDGE)
    return _document("全库索引", count, blocks)


def _knowledge(entries: list[Entry]) -> bytes:
    groups: dict[str, list[str]] = defaultdict(list)
    for entry in _listed(entries):
        folder = entry.path.rpartition("/")[0]
        status = (entry.filing or _NO_FILING)[3] or "?"
        line = f"- `{entry.path}` — {entry.summary} | {status} | {'、'.join(entry.keywords)}"
        line += f" | 源: {entry.source}" if entry.source else ""
        groups[folder if "/" in folder else KNOWLEDGE].append(_line(line))
    blocks = ["\n".join([f"## {group}", *groups[group]]) for group in sorted(groups)]
    return _document("知识库索引", len(entries), blocks or ["（空）"])


def _with_coverage(old: bytes, domains: Domains) -> bytes:
    start, end = (
        old.find(generated_files.COVERAGE_START.encode()),
        old.find(generated_files.COVERAGE_END.encode()),
    )
    if not 0 <= start < end:
        return old
    lines = [generated_files.COVERAGE_START]
    for domain in DOMAINS:
        count = len(domains[domain])
        listed = sorted(_listed(domains[domain]), key=lambda entry: entry.path.lower())
        # A title must not be able to close the block.
        titles = [_line(e.title).replace("<!--", "&lt;!--") for e in listed[:_COVERED_TITLES]]
        more = f" 等 {count} 篇" if len(listed) > _COVERED_TITLES else ""
        named = f"- {domain}（{count} 篇）：{' · '.join(titles)}{more}"
        lines.append(named if titles else f"- {domain}：{count} 篇")
    line_end = "\r\n" if b"\r\n" in old else "\n"
    return old[:start] + line_end.join([*lines, ""]).encode() + old[end:]
