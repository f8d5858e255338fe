import { parentPaths, toolCallPath } from "@thenajs/core/plugin";
import { entriesOf, type Line } from "../../journal/entries.js";
import { callHash } from "../../journal/questions.js";
import { digest } from "../../journal/values.js";
import { JournalIndex } from "../../resume/journal-index.js";
import type { OldAsked } from "./journal-format.js";

/**
 * 69bfd14 journalled a question's id, but not its call. The id is a hash of the call, so the call can be found among
 * those that the model wrote in the `earlier` lines, unless a schema or a hook changed its arguments. Such a call can
 * still be found if it was the only one that waited.
 */
export function locateQuestion(id: string, earlier: Line[]): OldAsked | undefined {
  const [first] = entriesOf(earlier, "input");
  if (!first || id.startsWith("result-")) return undefined;
  const { outcomes, starts } = new JournalIndex(earlier);
  const toolCalls = new Map(
    entriesOf(earlier, "reply").flatMap(({ path, turn }) =>
      (turn.assistant.toolCalls ?? []).map((call, index) => [toolCallPath(path, index), call] as const),
    ),
  );
  const calls = [...toolCalls].map(([at, { name, arguments: written }]) => ({
    at,
    question: { id, name, args: (written ?? {}) as Record<string, unknown> },
  }));

  for (const { at, question } of calls) {
    const { name, args } = question;
    if (callHash(first.input.runId, first.began, at, name, args) !== id) continue;
    return { type: "asked", at, tool: { name, args: digest(args) }, question };
  }

  const open = calls.filter(({ at }) => !outcomes.has(at));
  const outer = new Set(open.flatMap(({ at }) => parentPaths(at)));
  const [only, another] = open.filter(({ at }) => !outer.has(at));
  if (only && !another && !starts.has(only.at)) return { type: "asked", ...only, tool: { name: only.question.name } };
}
