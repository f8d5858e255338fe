import type { Message } from "@ag-ui/client";
import type { Encoder } from "../http/sse.js";
import { type Item, isText, type TextItem, type ToolItem, textOf } from "../threads/items.js";
import type { Ending } from "../threads/thread.js";
import type { Change } from "../turns/transcript.js";
import type { Event } from "./events.js";
import * as events from "./events.js";
import type { Input, PostedCall } from "./input.js";
import { messageIdOf } from "./messages.js";

interface ShownTurn {
  /** The id of every assistant and reasoning message of the turn starts with this. */
  id: string;
  /** The transcript's own list, which grows as the turn runs. */
  items: Item[];
  /** The items of the turn before it. */
  earlierItems: Item[];
  urlOf(file: string): string;
  /** The client has asked for the thread, and `input.messages` are for it to take. */
  isSnapshot?: boolean;
}

/** Writes a turn as AG-UI events, less what the posted messages show that the client has. */
export class AgUiEncoder implements Encoder<Event> {
  /** The text of each message that the client has. */
  readonly #heldText: Map<string, string>;
  readonly #heldCalls: Set<string>;
  readonly #heldResults: Set<unknown>;
  /** A client does not post its activities, but it has those that come before this index. */
  readonly #lastHeldIndex: number;
  readonly #messageIds = new Map<string, string>();
  readonly #openText = new Map<string, TextItem["type"]>();
  /** How much of its arguments each call has been sent that has not ended. */
  readonly #openCalls = new Map<string, number>();
  /** The calls of one step share an assistant message. */
  #stepId: string;

  constructor(
    private readonly input: Input,
    private readonly turn: ShownTurn,
  ) {
    const { messages } = input;
    this.#heldText = new Map(messages.map(({ id, content }) => [id, typeof content === "string" ? content : ""]));
    this.#heldCalls = new Set(messages.flatMap(({ toolCalls = [] }) => toolCalls.map(({ id }) => id)));
    this.#heldResults = new Set(messages.map(({ toolCallId }) => toolCallId));
    this.#lastHeldIndex = turn.items.findLastIndex(
      (item) => this.#heldCalls.has(item.key) || this.#heldText.has(this.#idOf(item)),
    );
    this.#stepId = turn.id;
  }

  *start(): Iterable<Event> {
    yield { type: "RUN_STARTED", threadId: this.input.threadId, runId: this.input.runId };
    yield* this.#snapshot();
    // The calls whose questions this turn has withdrawn would otherwise look unfinished for ever.
    for (const item of this.turn.earlierItems) {
      if (item.type === "tool" && this.#heldCalls.has(item.key)) yield* this.#result(item);
    }
  }

  *change({ index, item, before, text }: Change): Iterable<Event> {
    const id = this.#idOf(item);
    switch (item.type) {
      case "text":
      case "reasoning":
        return yield* this.#text(item, before ? text : text.slice(this.#heldText.get(id)?.length));
      case "input":
        return yield* this.#arguments(item, text);
      case "tool":
        if (before?.type !== "tool" && !this.#heldCalls.has(item.key)) yield* this.#call(item);
        if (item.progress !== undefined) {
          const content = { toolCallId: item.key, value: item.progress };
          yield { type: "ACTIVITY_SNAPSHOT", messageId: id, activityType: "progress", content };
        }
        return yield* this.#result(item);
      case "step":
        this.#stepId = id;
        return;
      case "message":
        if (!this.#heldText.has(item.id)) yield* events.sentMessage(item.id, item.text);
        return;
      default: {
        const activity =
          (index > this.#lastHeldIndex || item.type === "data") && events.activityOf(item, this.turn.urlOf);
        if (activity) yield { type: "ACTIVITY_SNAPSHOT", messageId: id, ...activity };
      }
    }
  }

  *end(ending: Ending): Iterable<Event> {
    for (const [id, type] of this.#openText) yield* events.textEnd(type, id);
    for (const toolCallId of this.#openCalls.keys()) yield { type: "TOOL_CALL_END", toolCallId };
    yield events.runEnd(ending, this.input, this.turn.items);
  }

  *#text(item: TextItem, text: string): Iterable<Event> {
    const id = this.#idOf(item);
    if (text && !this.#openText.has(id)) {
      this.#openText.set(id, item.type);
      yield* events.textStart(item.type, id);
    }
    if (text) yield events.textContent(item.type, id, text);
    if (item.done && this.#openText.delete(id)) yield* events.textEnd(item.type, id);
  }

  *#arguments({ key: toolCallId, name = "" }: TextItem | ToolItem, delta: string): Iterable<Event> {
    const sent = this.#openCalls.get(toolCallId);
    if (sent === undefined)
      yield { type: "TOOL_CALL_START", toolCallId, toolCallName: name, parentMessageId: this.#stepId };
    if (delta) yield { type: "TOOL_CALL_ARGS", toolCallId, delta };
    this.#openCalls.set(toolCallId, (sent ?? 0) + delta.length);
  }

  /** Sends a whole call, or the rest of one whose start has been streamed. */
  *#call(item: ToolItem): Iterable<Event> {
    const sent = this.#openCalls.get(item.key);
    yield* this.#arguments(item, sent ? (item.written ?? "").slice(sent) : JSON.stringify(item.input ?? {}));
    this.#openCalls.delete(item.key);
    yield { type: "TOOL_CALL_END", toolCallId: item.key };
  }

  *#result({ key, result }: ToolItem): Iterable<Event> {
    if (!result || this.#heldResults.has(key)) return;
    this.#heldResults.add(key);
    yield { type: "TOOL_CALL_RESULT", messageId: `${key}-result`, toolCallId: key, ...events.resultOf(result) };
  }

  /**
   * After a crash, the model writes an unfinished reply again. Only a snapshot can clear the client's half of it. Half of a
   * call is always cleared, and sent again whole.
   */
  *#snapshot(): Iterable<Event> {
    const texts = new Map(this.turn.items.filter(isText).map((item) => [this.#idOf(item), textOf(item)]));
    const dropped = new Set<string>();
    for (const [id, held] of this.#heldText) {
      if (id.startsWith(`${this.turn.id}-`) && !(texts.get(id) ?? "").startsWith(held)) dropped.add(id);
    }
    const calls = this.input.messages.flatMap(({ toolCalls = [] }) => toolCalls);
    for (const call of calls) if (!this.#heldResults.has(call.id) && this.#isHalf(call)) dropped.add(call.id);
    if (!dropped.size && !this.turn.isSnapshot) return;
    for (const id of dropped) for (const held of [this.#heldText, this.#heldCalls]) held.delete(id);
    // The messages are emptied and not left out, because a client keeps reasoning that a snapshot does not mention.
    const messages = this.input.messages.map(({ toolCalls, ...message }) => ({
      ...message,
      ...(dropped.has(message.id) && { content: "" }),
      ...(toolCalls && { toolCalls: toolCalls.filter(({ id }) => !dropped.has(id)) }),
    }));
    yield { type: "MESSAGES_SNAPSHOT", messages: messages as Message[] };
  }

  #isHalf({ id, function: called }: PostedCall): boolean {
    if (this.turn.items.some(({ type, key }) => type === "input" && key === id)) return true;
    try {
      JSON.parse(called?.arguments ?? "{}");
      return false;
    } catch {
      return true;
    }
  }

  /** The map saves hashing an item's key for every token. */
  #idOf(item: Item): string {
    const id = this.#messageIds.get(item.key) ?? messageIdOf(this.turn.id, item);
    this.#messageIds.set(item.key, id);
    return id;
  }
}
