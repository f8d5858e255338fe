import type { ToolCall } from "@thenajs/core";
import { type Asked, entriesOf, type Line, questionId } from "../journal/entries.js";
import { digest } from "../journal/values.js";

/**
 * 69bfd14 journalled a question's id, but no `asked` entry. The id is a hash of the call, so the call can be found
 * among those that the model wrote, unless a schema or a hook changed its arguments. Such a call can still be found if
 * it was the only one that waited.
 */
export function questionLocator(lines: Line[]) {
  const [first] = entriesOf(lines, "input");
  const unplaced = new Set(
    entriesOf(lines, "question")
      .filter(({ kind }) => !kind)
      .map(({ id }) => id),
  );
  for (const { question } of entriesOf(lines, "asked")) unplaced.delete(question.id);
  const found = new Map<string, Asked>();
  return {
    find(id: string, onlyWaiting: () => [string, ToolCall] | undefined): Asked | undefined {
      const waiting = unplaced.has(id) && !found.has(id) && onlyWaiting();
      if (!first || !waiting) return found.get(id);
      const [at, { name, arguments: written }] = waiting;
      const question = { id, runId: first.input.runId, name, args: (written ?? {}) as Record<string, unknown> };
      return { type: "asked", at, tool: { name }, question };
    },
    add(at: string, { name, arguments: written }: ToolCall): void {
      if (!first || !unplaced.size) return;
      const { runId } = first.input;
      const args = (written ?? {}) as Record<string, unknown>;
      const id = questionId(runId, first.began, at, name, args);
      const question = { id, runId, name, args };
      if (unplaced.has(id)) found.set(id, { type: "asked", at, tool: { name, args: digest(args) }, question });
    },
  };
}
