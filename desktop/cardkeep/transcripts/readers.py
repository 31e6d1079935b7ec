"""The reader for each client whose transcripts Cardkeep can keep."""

from cardkeep.transcripts.claude_code import ClaudeCodeReader
from cardkeep.transcripts.codex import CodexReader
from cardkeep.transcripts.dsh import DshReader
from cardkeep.transcripts.form import Reader
from cardkeep.transcripts.gemini_cli import GeminiReader
from cardkeep.transcripts.opencode import OpenCodeReader

READERS: dict[str, Reader] = {
    "claude-code": ClaudeCodeReader(),
    "codex": CodexReader(),
    "dsh": DshReader(),
    "gemini-cli": GeminiReader(),
    "opencode": OpenCodeReader(),
}
