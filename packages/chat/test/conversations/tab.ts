// A browser tab that speaks AG-UI. The real client reads each stream once it has ended or the tab has dropped it.
import { HttpAgent, type Interrupt, type Message } from "@ag-ui/client";
import type { Ledger, Page, Post } from "./ledger.js";

/** What has arrived of a stream. */
export interface Reading {
  text: string;
  isWhole: boolean;
  drop(): void;
}

export class Tab {
  messages: Message[] = [];
  interrupts: Interrupt[] = [];
  /** The stream of the last request. */
  reading: Reading | undefined;

  constructor(private readonly ledger: Ledger) {}

  get newest() {
    return this.messages.findLast(({ role }) => role === "user");
  }

  get hasReply(): boolean {
    return this.messages.findLast(({ role }) => role === "user" || role === "assistant")?.role === "assistant";
  }

  write({ id, text, hasPhoto }: Post): void {
    const photo = { type: "image", source: { type: "data", mimeType: "image/png", value: btoa(text) } } as const;
    this.messages = [
      ...this.messages,
      { id, role: "user", content: hasPhoto ? [{ type: "text", text }, photo] : text },
    ];
  }

  /** The client must give an entry for each interrupt. One with no payload answers nothing. */
  body(answerTo: (interrupt: Interrupt) => object = () => ({})) {
    const resume = this.interrupts.map((one) => ({ interruptId: one.id, status: "resolved", ...answerTo(one) }));
    return { threadId: "t", runId: "r", messages: this.messages.filter(({ role }) => role !== "activity"), resume };
  }

  /** Drops the last stream, and takes in what had arrived of it. */
  async catchUp(): Promise<void> {
    const { reading, ledger } = this;
    this.reading = undefined;
    if (!reading) return;
    reading.drop();
    const fetch = async () => new Response(reading.text, { headers: { "content-type": "text/event-stream" } });
    const client = new HttpAgent({ url: "http://localhost", threadId: "t", initialMessages: this.messages, fetch });
    await client.runAgent({ runId: "r" }).catch((error) => {
      if (reading.isWhole) ledger.fault("the AG-UI client refuses a stream", [error.message, reading.text]);
    });
    this.messages = client.messages;
    if (reading.text.includes("RUN_FINISHED")) this.interrupts = client.pendingInterrupts;
    ledger.tell(`the tab has ${this.messages.map(({ role, id }) => (role === "user" ? id : role))}`);

    const calls = this.#calls(this.messages);
    const ids = [...this.messages, ...calls].map(({ id }) => id);
    if (new Set(ids).size < ids.length) ledger.fault("the tab shows something twice", this.messages);
    for (const { id, function: call } of calls) {
      const result = this.#resultOf(id);
      if (result) ledger.checkResult("the tab", JSON.parse(call.arguments).id, String(result.content));
    }
  }

  /** After a reconnect to a turn that has ended, the tab must show that turn as a loaded page does. */
  compare(page: Page): void {
    const from = this.messages.findLastIndex(({ role }) => role === "user");
    const at = page.messages.findIndex(({ id }) => id === this.newest?.id);
    if (at < 0) return;
    const parts = page.messages[at + 1]?.parts ?? [];
    const own = this.messages.slice(from + 1);
    const shown = {
      text: own.flatMap(({ role, content }) => (role === "assistant" && content) || []),
      calls: this.#calls(own).flatMap(({ id }) => (this.#resultOf(id) ? id : [])),
    };
    const loaded = {
      text: parts.flatMap((part) => (part.type === "text" && part.text) || []),
      calls: parts.flatMap((part) => ("toolCallId" in part ? part.toolCallId : [])),
    };
    if (String(shown.text) !== String(loaded.text) || String(shown.calls.sort()) !== String(loaded.calls.sort()))
      this.ledger.fault("the tab and the page differ", [shown, loaded]);
  }

  #calls = (messages: Message[]) => messages.flatMap((one) => (one.role === "assistant" && one.toolCalls) || []);
  #resultOf = (id: string) => this.messages.find((one) => one.role === "tool" && one.toolCallId === id);
}
