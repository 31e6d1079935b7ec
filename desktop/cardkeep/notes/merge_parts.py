"""The archived parts of a memory that has filled up on two machines."""

from collections.abc import Mapping

from cardkeep.notes.edit import with_body, with_properties
from cardkeep.notes.merge_bodies import without_additions_of
from cardkeep.notes.names import fold, stem_of
from cardkeep.notes.note import Note


def is_part_of(part: Note, memory: Note) -> bool:
    names = map(fold, (stem_of(memory.path), memory.title, *memory.aliases))
    named = fold(part.archive_of.rpartition("/")[2]) in names
    return named and part.project == memory.project and not part.problem


def settled_parts(memory: Note, parts: Mapping[str, Note]) -> dict[str, Note]:
    """Those of the parts, by path, that must change, as they then are.

    An addition that both machines have archived stays in the first part that has it, and a part
    is superseded with its memory.
    """
    changed: dict[str, Note] = {}
    earlier: list[str] = []
    for path in sorted(parts, key=lambda path: (len(path), path)):
        part = parts[path]
        for body in earlier:
            part = with_body(part, without_additions_of(part.body, body))
        earlier.append(part.body)
        if memory.status == "superseded":
            part = with_properties(part, {"status": memory.status})
        if part.data != parts[path].data:
            changed[path] = part
    return changed
