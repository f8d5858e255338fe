import type { UIMessageChunk as Chunk } from "ai";
import type { Encoder } from "../http/sse.js";
import type { ToolItem } from "../threads/items.js";
import type { Ending } from "../threads/thread.js";
import type { Change } from "../turns/transcript.js";
import { metadataOf, partOf, stateOf } from "./messages.js";

/** What a client that continues a turn already has. */
export interface Held {
  partCount: number;
  /** The calls that it shows as denied by its own user. */
  denied: Set<string>;
  /** The calls that it shows as waiting for an answer, with the kind of their question. */
  waiting: Map<string, "approval" | "result">;
}

const FINISH_REASONS = {
  stop: "stop",
  length: "length",
  tool_calls: "tool-calls",
  content_filter: "content-filter",
  other: "other",
} as const;

/** Writes a turn as the AI SDK's UI message stream. It uses only the chunks that versions 6 and 7 both know. */
export class UiMessageEncoder implements Encoder<Chunk> {
  readonly headers = { "x-vercel-ai-ui-message-stream": "v1" };
  readonly trailer = "data: [DONE]\n\n";
  readonly #calls = new Map<string, ToolItem>();
  readonly #openText = new Map<string, "text" | "reasoning">();
  #isInStep = false;

  constructor(
    private readonly messageId: string,
    private status: Ending["status"],
    private readonly urlOf: (file: string) => string,
    private readonly held: Held = { partCount: 0, denied: new Set(), waiting: new Map() },
  ) {}

  *start(): Iterable<Chunk> {
    yield { type: "start", messageId: this.messageId, messageMetadata: metadataOf({ status: this.status }) };
  }

  *change({ index, item, before, text }: Change): Iterable<Chunk> {
    const isHeld = index < this.held.partCount;
    if (this.status === "waiting") {
      this.status = "running";
      yield { type: "message-metadata", messageMetadata: metadataOf({ status: this.status }) };
    }
    if (item.type === "tool") return yield* this.#tool(item, before?.type !== "tool" && !isHeld);
    // A client replaces a data part by its id, and the value may have changed since it got the part.
    if (isHeld && item.type !== "data") return;
    if (item.type === "input") {
      const toolCallId = item.key;
      if (!before)
        yield { type: "tool-input-start", toolCallId, toolName: item.name as string, providerExecuted: true };
      if (text) yield { type: "tool-input-delta", toolCallId, inputTextDelta: text };
    } else if (item.type === "text" || item.type === "reasoning") {
      const id = String(index);
      if (!before) yield { type: `${item.type}-start`, id };
      if (text) yield { type: `${item.type}-delta`, id, delta: text };
      if (item.done) yield { type: `${item.type}-end`, id };
      if (item.done) this.#openText.delete(id);
      else this.#openText.set(id, item.type);
    } else if (item.type === "step") {
      if (this.#isInStep) yield { type: "finish-step" };
      this.#isInStep = true;
      yield { type: "start-step" };
    } else {
      // The chunk of a source, a file or a data part is the part itself.
      yield partOf(item, index, this.urlOf) as Chunk;
    }
  }

  /** Questions are sent last, once the pause is saved, so that an answer never comes too early. */
  *end(ending: Ending): Iterable<Chunk> {
    for (const [id, type] of this.#openText) yield { type: `${type}-end`, id };
    for (const { id, kind, toolCallId } of ending.questions ?? []) {
      const item = this.#calls.get(toolCallId);
      if (!item || this.held.waiting.get(toolCallId) === kind) continue;
      // Sending the input again shows the arguments that will run, and clears any progress. It also hands a call of
      // `journal.tool` to the client.
      yield input(item, kind === "approval");
      if (kind === "approval") yield { type: "tool-approval-request", approvalId: id, toolCallId };
    }
    if (this.#isInStep) yield { type: "finish-step" };
    const messageMetadata = metadataOf(ending);
    if (ending.error) {
      yield { type: "message-metadata", messageMetadata };
      yield { type: "error", errorText: ending.error };
    } else {
      const reason =
        ending.finishReason ??
        (ending.status === "paused" ? "tool_calls" : ending.status === "done" ? "stop" : "other");
      yield { type: "finish", finishReason: FINISH_REASONS[reason], messageMetadata };
    }
  }

  *#tool(item: ToolItem, isNew: boolean): Iterable<Chunk> {
    const toolCallId = item.key;
    this.#calls.set(toolCallId, item);
    if (isNew) yield input(item, true);
    // No chunk of version 6 can settle an approval that was answered elsewhere, and a result would make the part invalid.
    if (this.held.waiting.get(toolCallId) === "approval") return;
    const part = stateOf(item);
    if (this.held.denied.has(toolCallId)) {
      yield { type: "tool-output-denied", toolCallId };
    } else if (item.result && "error" in item.result) {
      yield { type: "tool-output-error", toolCallId, errorText: item.result.error, providerExecuted: true };
    } else if (part.state === "output-available") {
      yield {
        type: "tool-output-available",
        toolCallId,
        output: part.output,
        preliminary: part.preliminary,
        providerExecuted: true,
      };
    }
  }
}

function input({ key, name, input }: ToolItem, providerExecuted: boolean): Chunk {
  return { type: "tool-input-available", toolCallId: key, toolName: name, input, providerExecuted };
}
