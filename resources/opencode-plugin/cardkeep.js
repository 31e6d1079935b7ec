// Cardkeep's plugin for OpenCode. It passes events to `cardkeep hook` in Claude Code's shape, and
// gives the model what that answers. `cardkeep connect opencode` copies it, and writes the command
// into cardkeep.json beside it.

import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";

const TIMEOUT_MS = 10_000;

/** The hook's text for an event, or "" if anything goes wrong. */
async function ask(event) {
  try {
    const launch = JSON.parse(await readFile(new URL("cardkeep.json", import.meta.url), "utf8"));
    const output = await new Promise((resolve) => {
      const options = { timeout: TIMEOUT_MS, windowsHide: true };
      const child = execFile(launch.command, launch.args, options, (_, stdout) => resolve(stdout));
      child.stdin.on("error", () => {}).end(JSON.stringify(event));
    });
    return JSON.parse(output).hookSpecificOutput.additionalContext ?? "";
  } catch {
    return "";
  }
}

export const Cardkeep = async ({ client, directory }) => {
  /** For each session's id, a promise of its parent's id and its start text. */
  const sessions = new Map();

  async function start(id, source) {
    const found = await client.session.get({ path: { id } }).catch(() => undefined);
    const parent = found?.data?.parentID;
    const event = parent
      ? { hook_event_name: "SubagentStart", session_id: parent, agent_id: id }
      : { hook_event_name: "SessionStart", session_id: id, source };
    return { parent, text: await ask({ ...event, cwd: directory }) };
  }

  function session(id) {
    // OpenCode stores no system text, so a resumed session starts afresh too.
    if (!sessions.has(id)) sessions.set(id, start(id, "startup"));
    return sessions.get(id);
  }

  return {
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      const text = sessionID && (await session(sessionID)).text;
      // Joined to the last part, because some providers take only one system message.
      if (text) system.push([system.pop(), text].filter(Boolean).join("\n\n"));
    },

    "chat.message": async ({ sessionID }, { message, parts }) => {
      if ((await session(sessionID)).parent) return;
      const said = parts.filter((part) => part.type === "text" && !part.synthetic);
      if (!said.length) return;
      const text = await ask({
        hook_event_name: "UserPromptSubmit",
        session_id: sessionID,
        cwd: directory,
        prompt: said.map((part) => part.text).join("\n"),
      });
      // Parts are ordered by id, so this one follows the message's own.
      const id = `${parts.at(-1).id}c`;
      if (text) {
        parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
      }
    },

    event: async ({ event: { type, properties } }) => {
      if (type === "session.compacted") {
        sessions.set(properties.sessionID, start(properties.sessionID, "compact"));
      } else if (type === "session.deleted") {
        sessions.delete(properties.info.id);
      }
    },
  };
};
