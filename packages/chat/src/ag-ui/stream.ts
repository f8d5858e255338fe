import type { Message } from "@ag-ui/client";
import type { Encoder } from "../http/sse.js";
import { type Item, isText, type TextItem, type ToolItem, textOf } from "../threads/items.js";
import type { Ending } from "../threads/thread.js";
import { hashOf } from "../threads/thread-log.js";
import type { Change } from "../turns/transcript.js";
import type { Event } from "./events.js";
import * as events from "./events.js";
import type { Input } from "./input.js";

interface ShownTurn {
  /** The id of every assistant and reasoning message of the turn starts with this. */
  id: string;
  /** The transcript's own list, which grows as the turn runs. */
  items: Item[];
  /** The items of the turn before it. */
  earlierItems: Item[];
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
    yield* this.#clearDroppedText();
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
      case "tool":
        if (!before && !this.#heldCalls.has(item.key)) yield* events.toolCall(item, this.#stepId);
        if (item.progress !== undefined) {
          yield events.activity(id, "progress", { toolCallId: item.key, value: item.progress });
        }
        return yield* this.#result(item);
      case "step":
        this.#stepId = id;
        return;
      case "message":
        if (!this.#heldText.has(item.id)) yield* events.sentMessage(item.id, item.text);
        return;
      case "handoff":
        if (index > this.#lastHeldIndex) yield events.activity(id, "handoff", { from: item.from, to: item.to });
        return;
      case "effects":
        if (index > this.#lastHeldIndex) yield events.activity(id, "effects", { calls: item.calls });
        return;
      case "source":
        if (index > this.#lastHeldIndex) yield events.activity(id, "source", { url: item.url, title: item.title });
    }
  }

  *end(ending: Ending): Iterable<Event> {
    for (const [id, type] of this.#openText) yield* events.textEnd(type, id);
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

  *#result({ key, result }: ToolItem): Iterable<Event> {
    if (!result || this.#heldResults.has(key)) return;
    this.#heldResults.add(key);
    yield events.toolResult(key, result);
  }

  /** After a crash, the model writes an unfinished reply again. Only a snapshot can clear the client's half of it. */
  *#clearDroppedText(): Iterable<Event> {
    const texts = new Map(this.turn.items.filter(isText).map((item) => [this.#idOf(item), textOf(item)]));
    const dropped = new Set<string>();
    for (const [id, held] of this.#heldText) {
      if (id.startsWith(`${this.turn.id}-`) && !(texts.get(id) ?? "").startsWith(held)) dropped.add(id);
    }
    if (!dropped.size) return;
    for (const id of dropped) this.#heldText.delete(id);
    // The messages are emptied and not left out, because a client keeps reasoning that a snapshot does not mention.
    const messages = this.input.messages.map((one) => (dropped.has(one.id) ? { ...one, content: "" } : one));
    yield { type: "MESSAGES_SNAPSHOT", messages: messages as Message[] };
  }

  /** A key names agents and tools, so the browser gets its hash. The map saves hashing it for every token. */
  #idOf({ key }: Item): string {
    const id = this.#messageIds.get(key) ?? `${this.turn.id}-${hashOf(key).slice(0, 16)}`;
    this.#messageIds.set(key, id);
    return id;
  }
}
