"""memory_health and memory_maintain, in the indexed layout."""

from collections import Counter

import msgspec

from cardkeep.core.access import Access
from cardkeep.core.card_paths import is_taken
from cardkeep.core.changes import commit, writing
from cardkeep.core.edits import checked_edit
from cardkeep.core.indexed_layout.dialect import INBOX
from cardkeep.core.indexed_layout.generated import domain_of, generated_edits
from cardkeep.core.requests import Health, Maintain
from cardkeep.core.screening import one_line, screen_request
from cardkeep.core.sync_status import SyncStatus
from cardkeep.errors import Invalid, NotFound, Protected
from cardkeep.notes.edit import with_properties
from cardkeep.notes.names import file_stem
from cardkeep.notes.note import CARD_FORMAT, Note, parse_note
from cardkeep.notes.values import today
from cardkeep.operations.lint import lint, notes_of
from cardkeep.operations.write import require_indexed
from cardkeep.vault.folder import is_under
from cardkeep.vault.generated_files import MEMORY
from cardkeep.vault.layout import TEMPLATES

_SAMPLES = 20
_MOST_PROBLEMS = 300
_FALLBACK_TEMPLATES = ("通用", "note")


class HealthReport(msgspec.Struct, frozen=True):
    """The result of health: notes per domain, lint problems and the state of sync."""

    available: bool
    vault: str
    notes: int
    counts: dict[str, int]
    problems: int
    samples: list[str]
    sync: SyncStatus


class Maintained(msgspec.Struct, frozen=True):
    """The result of maintain. Which fields are filled depends on `op`."""

    op: str
    available: bool
    notes: int
    index: str
    coverage: bool = False
    problems: list[str] = []
    problem_count: int = 0
    created: bool = False
    path: str = ""


def health(access: Access, request: Health) -> HealthReport:
    require_indexed(access)
    notes = notes_of(access)
    findings = lint(access, notes)
    return HealthReport(
        available=True,
        vault=str(access.folder.root),
        notes=len(notes),
        counts=dict(Counter(map(domain_of, notes)).most_common()),
        problems=len(findings),
        samples=[str(finding) for finding in findings[:_SAMPLES]],
        sync=access.vault.sync_status,
    )


def maintain(access: Access, request: Maintain) -> Maintained:
    require_indexed(access)
    if request.op != "new" and (request.title or request.type):
        raise Invalid("title and type belong to op new.")
    coverage = request.op == "index" and rebuild_generated(access)
    path = _from_template(access, request) if request.op == "new" else ""
    access.vault.indexer.wait_until_current(1)
    notes = notes_of(access)
    findings = lint(access, notes) if request.op == "lint" else []
    shown = findings[: _MOST_PROBLEMS if access.is_agent else None]
    return Maintained(
        op=request.op,
        available=True,
        notes=len(notes),
        index=f"{len(notes)} files",
        coverage=coverage,
        problems=[str(finding) for finding in shown],
        problem_count=len(findings),
        created=bool(path),
        path=path,
    )


@writing
def rebuild_generated(access: Access) -> bool:
    """Write the generated files afresh. True if the coverage block changed."""
    if access.is_agent and is_under(MEMORY, access.settings.read_only_folders):
        raise Protected("{path} is in a folder that agents may not change.", path=MEMORY)
    edits = commit(access, "index", generated_edits(access, [], redate=True))
    return any(edit.path == MEMORY for edit in edits)


@writing
def _from_template(access: Access, request: Maintain) -> str:
    title, kind = one_line("title", request.title), request.type.strip()
    screen_request(access, request)
    if set(title) & set('\\/:*?"<>|'):
        raise Invalid('title must not hold any of \\ / : * ? " < > |.')
    if kind and kind != file_stem(kind):
        raise Invalid("type must be the plain name of a template.")
    path = f"{INBOX}/{file_stem(title)}.md"
    access.check_place(path)
    if is_taken(access, path):
        raise Invalid("{path} already exists.", path=path)
    data = _template(access, kind).data.replace(b"{{date}}", today().encode())
    note = with_properties(parse_note(data, path), {"title": title})
    if access.is_agent:
        note = with_properties(note, {"formatVersion": CARD_FORMAT})
    commit(access, "new", [checked_edit(access, None, note)])
    return path


def _template(access: Access, kind: str) -> Note:
    for name in filter(None, (kind, *_FALLBACK_TEMPLATES)):
        path = f"{TEMPLATES}/{name}.md"
        if access.folder.holds(path) and not access.hides(path):
            return access.load(path)
    raise NotFound("The vault has no template {path}.", path=f"{TEMPLATES}/通用.md")
