import type { UIDataTypes, UIMessage, UITools } from "ai";
import { fileUrls } from "../http/files.js";
import { type Item, type ToolItem, textOf } from "../threads/items.js";
import type { Effect, Ending, ShownQuestion, Turn } from "../threads/thread.js";
import type { ThreadLog } from "../threads/thread-log.js";
import type { Service } from "../turns/service.js";

export type Status = Ending["status"];

/** The `metadata` of an assistant's message. */
export interface TurnMetadata {
  status: Status;
  /** The open questions. */
  questions: ShownQuestion[];
  /** Why the turn has failed, or is stuck. */
  error?: string | undefined;
}

/** `Data` has the type of each `ctx.emit()` by its name, and `Metadata` is what `messageMetadata` adds. */
export type ChatMessage<
  Data extends UIDataTypes = Record<never, never>,
  Tools extends UITools = UITools,
  Metadata extends object = object,
> = UIMessage<
  TurnMetadata & Partial<Metadata>,
  Data & {
    handoff: { from: string; to: string };
    message: { id: string; text: string };
    /** The calls of the turns that an edit or a regeneration has removed. */
    effects: { calls: { name: string; input: unknown; outcome: Effect["outcome"] }[] };
  },
  Tools
>;

type Part = ChatMessage["parts"][number];

export const metadataOf = (ending: Ending): TurnMetadata => ({
  ...ending.metadata,
  status: ending.status,
  questions: ending.questions ?? [],
  error: ending.status === "failed" || ending.status === "stuck" ? ending.error : undefined,
});

/** Two messages for each turn. The assistant's is the one that the turn's stream builds in the client. */
export function messagesOf({ options, feeds }: Service, { address }: ThreadLog, turns: Turn[]): ChatMessage[] {
  const urlOf = fileUrls(options, address.id);
  return turns.flatMap((turn): ChatMessage[] => {
    const said = turn.message.parts.map((part) => {
      if (part.type !== "file") return part;
      const { file, ...rest } = part;
      return { ...rest, url: urlOf(file) };
    });
    const questions = new Map(turn.questions?.map((question) => [question.toolCallId, question]));
    const parts = feeds.itemsOf(turn).map((item, index) => partOf(item, index, urlOf, questions.get(item.key)));
    return [
      { ...turn.message, role: "user", parts: said } as ChatMessage,
      { id: turn.id, role: "assistant", metadata: metadataOf(turn), parts },
    ];
  });
}

export function partOf(item: Item, index: number, urlOf: (file: string) => string, question?: ShownQuestion): Part {
  switch (item.type) {
    case "step":
      return { type: "step-start" };
    case "text":
      return { type: "text", text: textOf(item), state: item.done ? "done" : "streaming" };
    case "reasoning":
      return { type: "reasoning", id: String(index), text: textOf(item), state: item.done ? "done" : "streaming" };
    case "input":
      return {
        type: `tool-${item.name}`,
        toolCallId: item.key,
        state: "input-streaming",
        providerExecuted: true,
      } as Part;
    case "data":
      return { type: `data-${item.name}`, id: item.id, data: item.data } as Part;
    case "file":
      return { type: "file", mediaType: item.mediaType, url: item.url ?? urlOf(item.file as string) };
    case "source":
      return { type: "source-url", sourceId: String(index), url: item.url, title: item.title };
    case "handoff":
      return { type: "data-handoff", data: { from: item.from, to: item.to } };
    case "message":
      return { type: "data-message", data: { id: item.id, text: item.text } };
    case "effects":
      return { type: "data-effects", data: { calls: item.calls } };
    case "tool": {
      const call = { type: `tool-${item.name}`, toolCallId: item.key, input: item.input };
      // Without `providerExecuted`, the client takes it that the call's result is its own job.
      return { ...call, providerExecuted: question?.kind !== "result", ...stateOf(item, question) } as Part;
    }
  }
}

export function stateOf({ approval, progress, result }: ToolItem, question?: ShownQuestion) {
  if (question?.kind === "approval") return { state: "approval-requested", approval: { id: question.id } } as const;
  if (question) return { state: "input-available" } as const;
  // The AI SDK takes "output-denied" as valid only on a part that holds the browser's own no.
  if (approval?.approved === false) return { state: "output-denied", approval } as const;
  if (result && "error" in result) return { state: "output-error", errorText: result.error, approval } as const;
  if (result) return { state: "output-available", output: result.output, approval } as const;
  // An approved part must leave "approval-responded" at once, or the client would send its answer again at a pause.
  if (approval || progress !== undefined) {
    return { state: "output-available", output: progress ?? null, preliminary: true, approval } as const;
  }
  return { state: "input-available" } as const;
}
