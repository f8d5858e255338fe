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

export const toolCall = ({ key: toolCallId, name, input }: ToolItem, parentMessageId: string): Event[] => [
  { type: "TOOL_CALL_START", toolCallId, toolCallName: name, parentMessageId },
  { type: "TOOL_CALL_ARGS", toolCallId, delta: JSON.stringify(input ?? {}) },
  { type: "TOOL_CALL_END", toolCallId },
];

export function toolResult(toolCallId: string, result: NonNullable<ToolItem["result"]>): Event {
  const event = { type: "TOOL_CALL_RESULT", messageId: `${toolCallId}-result`, toolCallId } as const;
  if ("error" in result) return { ...event, content: result.error, metadata: { isError: true } };
  return { ...event, content: typeof result.output === "string" ? result.output : JSON.stringify(result.output) };
}

/** A second activity with the same id replaces the first. */
export function activity(messageId: string, activityType: string, content: Record<string, unknown>): Event {
  return { type: "ACTIVITY_SNAPSHOT", messageId, activityType, content };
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

function interrupt({ id, kind, reason, toolCallId, canAnswer }: ShownQuestion, items: Item[]) {
  const call = items.find(({ key }) => key === toolCallId) as ToolItem | undefined;
  // The call's events have what the model wrote, and an approval is about the arguments that will run.
  const metadata = { canAnswer, ...(canAnswer && call && { args: call.input }) };
  // The client fails on `null` in an optional field.
  return { id, reason: kind, message: reason ?? undefined, toolCallId: call?.key, metadata };
}
