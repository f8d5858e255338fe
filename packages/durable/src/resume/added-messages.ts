import type { AddedMessage } from "@thenajs/core";
import { callerOf } from "@thenajs/core/plugin";
import { entriesOf } from "../journal/entries.js";
import type { Parts } from "./parts.js";

/** Journals the texts of `ctx.addMessage()`, so that a resumed history has the text that the replayed replies answered. */
export class AddedMessages {
  readonly #texts = new Map<string, string>();
  /** How many texts each `ctx` has added. It goes by id, since each attempt of a tool uses the same nested paths. */
  readonly #counts = new Map<string, number>();
  /** By the path of a tool, the texts that were added in its `ctx.callTool()` calls. */
  readonly #textsInside = new Map<string, Set<string>>();

  constructor(private readonly parts: Parts) {
    for (const { by, nth, text } of entriesOf(parts.lines, "added")) {
      this.#texts.set(`${nth} ${by}`, text);
      for (let caller = callerOf(by); caller; caller = callerOf(caller))
        this.#textsInside.set(caller, (this.#textsInside.get(caller) ?? new Set<string>()).add(text));
    }
  }

  rewrite({ id, path, text }: AddedMessage): string | undefined {
    const { journal, replay } = this.parts;
    const nth = this.#counts.get(id) ?? 0;
    const key = `${nth} ${path}`;
    const stored = this.#texts.get(key);
    // A replayed tool repeats its calls' texts among its own. They must not take the places of those.
    if (stored !== text && this.#textsInside.get(path)?.has(text)) return text;
    this.#counts.set(id, nth + 1);
    if (journal.log.standing.status === "done") return stored;
    // Once the replay is complete, no journalled reply has read the stored text, and the new one is more up to date.
    if (stored === text || (stored !== undefined && replay.expected)) return stored;
    this.#texts.set(key, text);
    journal.add({ type: "added", by: path, nth, text });
    return text;
  }
}
