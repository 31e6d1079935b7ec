"""Write the list of tools that `cardkeep mcp` gives while the server starts.

Run it after changing a tool's texts, request or result. A test fails until you do.
"""

import json

from cardkeep.server.early_answers import TOOLS_FILE
from cardkeep.server.tools import listings
from cardkeep.system.resource_files import resource

tools, always = listings(indexed=True), listings(indexed=False)
listed = {"indexed_only": [tool["name"] for tool in tools if tool not in always], "tools": tools}
text = json.dumps(listed, ensure_ascii=False, indent=1) + "\n"
resource(TOOLS_FILE).write_text(text, "utf-8", newline="\n")
