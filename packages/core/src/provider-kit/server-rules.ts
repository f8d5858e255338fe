// Rules that only some models have. A gateway may serve such a model under any name, so a rule is also learnt from the
// server's refusal. Other models are spared it, as a changed request would miss their prompt caches.
import type { Part } from "./parts.js";
import { type Dialect, type Entry, legalId, type Prompt } from "./prompt.js";
import { withLegalKeys, withOwnKeys } from "./property-keys.js";
import { withoutLookaround } from "./tool-schema.js";

export interface ServerRule {
  /** Whether the rule is known to hold before the first request. */
  isKnown(model: string, dialect: Dialect): boolean;
  refusal: RegExp;
  obey(prompt: Prompt): Prompt;
  /** Undoes `obey` in the reply. `prompt` is the one from before any rule. */
  restore?(parts: Part[], prompt: Prompt): Part[];
}

const isMistral = (model: string) => /(mi|mini|magi|dev|code)stral|(mi|pi|vo)xtral/i.test(model);

export const SERVER_RULES: ServerRule[] = [
  { isKnown: isMistral, refusal: /tool call id.{0,200}length (of )?9/i, obey: withShortIds },
  { isKnown: isMistral, refusal: /role \W*user\W* after role \W*tool/i, obey: withReplyAfterResults },
  {
    isKnown: (model) => /gemini-[3-9]/i.test(model),
    refusal: /missing a \W?thought.?signature/i,
    obey: withSignatures,
  },
  {
    isKnown: (model) => /claude/i.test(model),
    refusal: /property keys should match/i,
    obey: withLegalKeys,
    restore: (parts, { tools }) => withOwnKeys(parts, tools),
  },
  {
    isKnown: (_model, { refusesLookaround = false }) => refusesLookaround,
    refusal: /look-?around/i,
    obey: (prompt) => ({
      ...prompt,
      tools: prompt.tools.map((tool) => ({ ...tool, parameters: withoutLookaround(tool.parameters) })),
      output: prompt.output && withoutLookaround(prompt.output),
    }),
  },
];

function withShortIds(prompt: Prompt): Prompt {
  const short = <Call extends { id: string }>(call: Call) => ({ ...call, id: legalId(call.id, /^[a-z\d]{9}$/i) });
  const entries = prompt.entries.map((entry) => {
    if (entry.role !== "assistant") return entry.role === "tool" ? short(entry) : entry;
    return { ...entry, parts: entry.parts.map((part) => (part.type === "call" ? short(part) : part)) };
  });
  return { ...prompt, entries };
}

function withReplyAfterResults(prompt: Prompt): Prompt {
  const reply: Entry = { role: "assistant", parts: [{ type: "text", text: "(I have the results.)" }] };
  const entries = prompt.entries.flatMap((entry, index, all) =>
    entry.role === "user" && all[index - 1]?.role === "tool" ? [reply, entry] : entry,
  );
  return { ...prompt, entries };
}

/** Gemini signs the first call of each reply. Google documents this value for a call that another model has made. */
function withSignatures(prompt: Prompt): Prompt {
  const standInSignature = "skip_thought_signature_validator";
  const entries = prompt.entries.map((entry) => {
    if (entry.role !== "assistant") return entry;
    const first = entry.parts.find((part) => part.type === "call");
    if (!first || first.data !== undefined) return entry;
    return { ...entry, parts: entry.parts.map((part) => (part === first ? { ...first, standInSignature } : part)) };
  });
  return { ...prompt, entries };
}
