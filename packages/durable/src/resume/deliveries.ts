import type { DeliveryInvocation, Message } from "@thenajs/core";
import { deliveriesIn, entriesOf } from "../journal/entries.js";
import type { Parts } from "./parts.js";

/** Stores the messages of `handle.send()` before a model sees them, and delivers them at the same place on a resume. */
export class Deliveries {
  /** The stored messages that this run has not come to yet, by the path of the model call that read them. */
  readonly #pending = new Map<string, Message[]>();
  readonly #storedIds = new Set<string | undefined>();
  /** A finished run keeps its output, so it reads no new message. */
  readonly #isFinished: boolean;

  constructor(private readonly parts: Parts) {
    for (const { at, messages } of deliveriesIn(parts.lines)) {
      if (messages.length) this.#pending.set(at, [...(this.#pending.get(at) ?? []), ...messages]);
      for (const { id } of messages) this.#storedIds.add(id);
    }
    this.#isFinished = entriesOf(parts.lines, "end").some(({ status }) => status === "done");
  }

  /** Describes the first stored message that the run has not come to, if there is one. */
  get missed(): string | undefined {
    const [path] = this.#pending.keys();
    return path && `the message that was sent before ${path}`;
  }

  async deliver(inv: DeliveryInvocation, next: () => Promise<Message[]>): Promise<Message[]> {
    const { path, signal } = inv;
    const { checkpoints, failures, replay, journal } = this.parts;
    const stored = this.#pending.get(path) ?? [];
    if (this.#pending.delete(path)) failures.wentOn();
    // New messages stay in the inbox during the replay. The journalled replies were written without them.
    if (replay.expected || this.#pending.size || this.#isFinished) return stored;

    const messages = (await next()).filter(({ id }) => id === undefined || !this.#storedIds.has(id));
    // A message that a plugin has dropped or rewritten is noted too, so that nobody sends it to a resume again.
    const taken = inv.taken.flatMap(({ id }) => (id === undefined || this.#storedIds.has(id) ? [] : id));
    if (!messages.length && !taken.length) return stored;
    for (const { id } of messages) this.#storedIds.add(id);
    checkpoints.restoreAll();
    failures.wentOn();
    await journal.write({ type: "sent", at: path, messages, taken });
    // An aborted run gives the messages back in `handle.unread`, so a resume must not deliver them too.
    if (signal.aborted) journal.add({ type: "unsent" });
    return [...stored, ...messages];
  }
}
