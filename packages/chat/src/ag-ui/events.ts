import type { AGUIEvent } from "@ag-ui/client";
import type { Item, TextItem, ToolItem } from "../threads/items.js";
import type { Ending, ShownQuestion } from "../threads/thread.js";

/** AG-UI's `type` is an enum. With plain strings in its place, this package needs none of AG-UI's code at run time. */
type WithPlainType<Each> = Each extends { type: string } ? Omit<Each, "type"> & { type: `${Each["type"]}` } : never;
export type Event = WithPlainType<AGUIEvent>;

export const textStart = (type: TextItem["type"], messageId: string): Event[] =>
  type === "text"
    ? [{ type: "TEXT_MESSAGE_START", messageId, role: "assistant" }]
    : [
        { type: "REASONING_START", messageId },
        { type: "REASONING_MESSAGE_START", messageId, role: "reasoning" },
      ];

export const textContent = (type: TextItem["type"], messageId: string, delta: string): Event =>
  type === "text"
    ? { type: "TEXT_MESSAGE_CONTENT", messageId, delta }
    : { type: "REASONING_MESSAGE_CONTENT", messageId, delta };

export const textEnd = (type: TextItem["type"], messageId: string): Event[] =>
  type === "text"
    ? [{ type: "TEXT_MESSAGE_END", messageId }]
    : [
        { type: "REASONING_MESSAGE_END", messageId },
        { type: "REASONING_END", messageId },
      ];

export const sentMessage = (messageId: string, text: string): Event[] => [
  { type: "TEXT_MESSAGE_START", messageId, role: "user" },
  textContent("text", messageId, text),
  ...textEnd("text", messageId),
];

export const resultOf = (result: NonNullable<ToolItem["result"]>) =>
  "error" in result
    ? { content: result.error, metadata: { isError: true } }
    : { content: typeof result.output === "string" ? result.output : JSON.stringify(result.output) };

/** The items that AG-UI has no event for are activities. A second activity with the same id replaces the first. */
export function activityOf(item: Item, urlOf: (file: string) => string) {
  const activity = (activityType: string, content: Record<string, unknown>) => ({ activityType, content });
  switch (item.type) {
    case "handoff":
      return activity("handoff", { from: item.from, to: item.to });
    case "effects":
      return activity("effects", { calls: item.calls });
    case "source":
      return activity("source", { url: item.url, title: item.title });
    case "file":
      return activity("file", { mediaType: item.mediaType, url: item.url ?? urlOf(item.file as string) });
    case "data":
      return activity(`data-${item.name}`, { value: item.data });
  }
}

export function runEnd(
  { status, error, questions = [] }: Ending,
  run: { threadId: string; runId: string },
  items: Item[],
): Event {
  if (error) return { type: "RUN_ERROR", message: error, code: status === "running" ? "disconnected" : status };
  const finished = { type: "RUN_FINISHED", threadId: run.threadId, runId: run.runId } as const;
  // A turn that sleeps is paused with no question, and the client refuses an empty list of interrupts.
  if (status === "paused" && questions.length)
    return {
      ...finished,
      outcome: { type: "interrupt", interrupts: questions.map((question) => interrupt(question, items)) },
    };
  return { ...finished, outcome: { type: status === "stopped" ? "cancelled" : "success" } };
}

const APPROVAL_SCHEMA = {
  type: "object",
  properties: { approved: { type: "boolean" }, reason: { type: "string" } },
  required: ["approved"],
};

function interrupt({ id, kind, reason, toolCallId, canAnswer }: ShownQuestion, items: Item[]) {
  const call = items.find(({ key }) => key === toolCallId) as ToolItem | undefined;
  // The call's events have what the model wrote, and an approval is about the arguments that will run.
  const metadata = { kind, canAnswer, ...(canAnswer && call && { args: call.input }) };
  // A result may be any JSON value.
  const responseSchema = kind === "approval" ? APPROVAL_SCHEMA : {};
  // The client fails on `null` in an optional field.
  const about = { message: reason ?? undefined, toolCallId: call?.key, responseSchema, metadata };
  return { id, reason: call ? "tool_call" : kind === "approval" ? "confirmation" : "input_required", ...about };
}
