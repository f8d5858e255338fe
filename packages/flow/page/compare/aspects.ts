// What is compared of a node, as text. Ids and times are left out, because they differ between any two runs.
import type { Message } from "@thenajs/core";
import { toolCallsIn } from "../model/data.js";
import { textOf } from "../model/format.js";
import { requestOf } from "../model/request.js";
import { failsHere, outcomeOf } from "../model/status.js";
import type { RunNode } from "../model/tree.js";

/** An aspect is `undefined` where it is not known, as in a report without content. It is then not compared. */
type Read = (node: RunNode) => string | undefined;

/** What a node was given, apart from a model call's messages. */
export const INPUTS = {
  name: ({ kind, name }) => (kind === "chat" ? undefined : name),
  model: ({ kind, name, data }) => (kind === "chat" ? textOf(data.model ?? name) : undefined),
  prompt: ({ parent, run }) => (parent ? undefined : run.task),
  tools: (node) => ofRequest(node, "tools"),
  "tool definitions": (node) => requestOf(node)?.toolSpecs?.map(specText).join("\n"),
  toolChoice: (node) => canonical(requestOf(node)?.toolChoice),
  sampling: (node) => ofRequest(node, "sampling"),
  arguments: ({ kind, data }) => (kind === "tool" ? canonical(data.input) : undefined),
} satisfies Record<string, Read>;

/** What came of it. */
export const RESULTS = {
  reply: ({ kind, data }) => (kind === "chat" && data.response !== undefined ? said(data.response, data) : undefined),
  "cut short": ({ kind, data: { finishReason } }) => {
    if (kind !== "chat") return undefined;
    return finishReason === "length" || finishReason === "content_filter" ? finishReason : "";
  },
  // The root's is what the caller got, after every hook and plugin.
  answer: ({ kind, data }) => (kind === "agent" || kind === "workflow" ? canonical(data.output) : undefined),
  result: ({ kind, data }) => (kind === "tool" || kind === "step" ? canonical(data.output) : undefined),
  case: ({ data }) => canonical(data.case),
  outcome: outcomeOf,
  // A tool's error is its result.
  error: (node) => (failsHere(node) && node.data.output === undefined ? (node.end?.error ?? "") : ""),
} satisfies Record<string, Read>;

export const ASPECTS = { ...INPUTS, ...RESULTS };

const messageTexts = new WeakMap<Message, string>();

export function messageText(message: Message | undefined): string {
  if (!message) return "";
  const { role, toolName, isError, content, attachments } = message;
  const text =
    messageTexts.get(message) ??
    lines(
      `${[role, toolName, isError && "error"].filter(Boolean).join(" ")}:`,
      said(content, message),
      canonical(attachments),
    );
  messageTexts.set(message, text);
  return text;
}

/** Every model call of a run has the same few definitions, so each is made text once. */
const specTexts = new WeakMap<object, string | undefined>();

function specText(spec: unknown): string | undefined {
  if (typeof spec !== "object" || spec === null) return canonical(spec);
  if (!specTexts.has(spec)) specTexts.set(spec, canonical(spec));
  return specTexts.get(spec);
}

function said(content: unknown, holder: { toolCalls?: unknown }): string {
  return lines(
    textOf(content),
    ...toolCallsIn(holder).map((call) => `calls ${call.name} ${canonical(call.arguments)}`),
  );
}

function ofRequest(node: RunNode, field: "tools" | "sampling"): string | undefined {
  const request = requestOf(node);
  return request && (canonical(request[field]) ?? "");
}

const lines = (...texts: (string | undefined)[]) => texts.filter(Boolean).join("\n");

/** JSON with sorted keys, because a model writes the same arguments in any order. */
function canonical(value: unknown): string | undefined {
  return typeof value === "string" ? value : JSON.stringify(value, sortKeys, 2);
}

function sortKeys(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
