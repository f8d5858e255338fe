import { isDeepStrictEqual } from "node:util";
import type { Message, RunPart, RunState, ToolOutput } from "@thenajs/core";
import { toolCallPath } from "@thenajs/core/plugin";
import { parseExactJson } from "@thenajs/core/provider";
import type { HeldRun, InspectedCall, Question } from "@thenajs/durable";
import { type ChatOptions, textFor } from "../options.js";
import {
  abandoned,
  type Item,
  isOpen,
  isText,
  messageItem,
  OUTCOME_TEXTS,
  rewritten,
  type TextItem,
  type ToolItem,
  textOf,
} from "../threads/items.js";
import type { KnownCall, StoredAttachment } from "../threads/thread.js";
import { hashOf } from "../threads/thread-log.js";
import type { Transcript } from "./transcript.js";
import { latestByPath } from "./truth.js";

/** A tool's `data` and progress may hold what JSON cannot, such as a BigInt. That must not break a stream or a save. */
function asJson(value: unknown): unknown {
  try {
    return JSON.parse(JSON.stringify(value, (_, part) => (typeof part === "bigint" ? String(part) : part)) ?? "null");
  } catch {
    return null;
  }
}

/** A hook may have changed the text of a JSON result. */
function parsedOr(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** Whether a provider can have read these arguments from this text. Some keep every digit of a large number. */
function isReadFrom(text: string, args: unknown): boolean {
  try {
    return text === args || [JSON.parse, parseExactJson].some((parse) => isDeepStrictEqual(parse(text) ?? {}, args));
  } catch {
    return false;
  }
}

const OWN_PARTS = ["message", "handoff", "effects"];

const NOT_STARTED = "This call could not start, so it was not made.";

const agentPathOf = (callPath: string) => callPath.slice(0, callPath.lastIndexOf("/"));

/** The answer that a sent message follows in the history, or "" if the agent has rejected its last answer. */
function answerBefore(history: Message[], sent: Message): string {
  const at = history.findLastIndex(({ id, content }) => id === sent.id && content === sent.content);
  const before = history.slice(0, at).findLast(({ role }) => role !== "user");
  return before?.role === "assistant" ? before.content : "";
}

/** The sent messages that the journal shows as read, as the plugins left them. */
export const deliveredItems = (run: Pick<HeldRun, "deliveredMessages">) =>
  run.deliveredMessages().flatMap(({ id, content }) => (id ? messageItem(id, content) : []));

/** Writes a run's parts into a transcript. It decides what the browser sees, and skips what a resume replays. */
export class Recorder {
  readonly #indexes = new Map<string, number>();
  /** The items that can still change, by key. */
  readonly #open = new Map<string, Item>();
  /** How often each model call has restarted. Each try has a reasoning item of its own. */
  readonly #restarts = new Map<string, number>();
  /** The path of the model call whose answer each agent has not accepted yet, by the agent's path. */
  readonly #drafts = new Map<string, string>();
  /** The tool inputs that each model call is writing, by that call's path and then by index. A hidden tool's is `false`. */
  readonly #inputs = new Map<string, Map<number, TextItem | false>>();
  /** The top-level calls that the run has come to, by path. */
  readonly #calls = new Map<string, KnownCall>();
  /** The item that the last part has added text to. Most parts are the next token of that text. */
  #streaming: { path: string; item: TextItem } | undefined;

  constructor(
    private readonly transcript: Transcript,
    private readonly run: Pick<HeldRun, "runId" | "calls" | "deliveredMessages">,
    private readonly options: ChatOptions,
  ) {
    for (const [index, item] of transcript.items.entries()) this.#note(index, item);
  }

  get calls(): KnownCall[] {
    return [...this.#calls.values()];
  }

  isShown = (path: string) => this.#indexes.has(this.#toolKey(path));

  record(part: RunPart, { history }: RunState): void {
    const { path } = part;
    if (part.type === "text" && !part.replayed && path === this.#streaming?.path) {
      this.transcript.addText(this.#streaming.item, part.text);
      return;
    }
    this.#streaming = undefined;
    // Of a nested run, only a call that has asked a question has an item.
    if (part.depth > 0 && part.type !== "tool-result" && part.type !== "data") return;
    // An agent calls its model again after an answer only if it has rejected that answer, or has read a message.
    if (part.type === "text" || part.type === "reasoning" || part.type === "tool-input" || part.type === "reply")
      this.#settleDraft(agentPathOf(path), "");
    switch (part.type) {
      case "reasoning":
        if (this.options.reasoning) this.#write("reasoning", this.#reasoningKey(path), part);
        break;
      case "tool-input":
        this.#writeInput(part);
        break;
      case "data": {
        if (OWN_PARTS.includes(part.name))
          throw new TypeError(`ctx.emit(): a chat has its own "data-${part.name}" parts. Use another name.`);
        // An id that core has made names agents, so the browser gets its hash.
        const id = part.id.startsWith("at:") ? hashOf(this.run.runId, part.id) : part.id;
        this.#set({ type: "data", key: `data ${part.name} ${id}`, name: part.name, id, data: asJson(part.value) });
        break;
      }
      case "restart":
        this.#settleInputs(path, []);
        this.#close(this.#reasoningKey(path));
        this.#restarts.set(path, (this.#restarts.get(path) ?? 0) + 1);
        break;
      case "text":
        this.#streaming = this.#write("text", `text ${path}`, part);
        break;
      case "reply":
        this.#reply(path, part.message);
        break;
      case "answer":
        this.#answer(path, part.message);
        break;
      case "tool-progress":
        this.#changeTool(path, (item) => (item.isHidden ? item : { ...item, progress: asJson(part.value) }));
        break;
      case "tool-result":
        this.#result(part);
        break;
      case "handoff":
        this.#add({ type: "handoff", key: `handoff ${path}`, from: part.agent, to: part.to });
        break;
      case "message": {
        const { id = path, content } = part.message;
        this.#settleDraft(path, answerBefore(history, part.message));
        this.#add(messageItem(id, content));
      }
    }
  }

  /** Shows an output that no agent gave, such as a function step's. Returns the state, with that output in its history. */
  recordOutput(output: unknown, state: RunState): RunState {
    const isSaid = (item: Item) => item.type === "text" && textOf(item) === output;
    if (typeof output !== "string" || !output.trim()) return state;
    if (!this.transcript.items.some(isSaid)) this.#write("text", "output", { path: "", text: output });
    const turn = state.history.slice(state.history.findLastIndex(({ role, sent }) => role === "user" && !sent));
    if (turn.some(({ content }) => content === output)) return state;
    return { ...state, history: [...state.history, { role: "assistant", content: output }] };
  }

  /** With an `input`, the browser may answer the question, so even a nested or hidden call gets an item. */
  recordQuestion({ id, path, name, isFromTool }: Question, input: unknown): { toolCallId: string; isShown: boolean } {
    // The answer to a tool's own question is not the result of its call, so the question has an item of its own.
    const key = isFromTool ? this.#toolKey(path, id) : this.#toolKey(path);
    const asker = isFromTool && { askedBy: this.#toolKey(path) };
    if (input !== undefined) this.#add({ type: "tool", key, name, input, isHidden: true, ...asker });
    if (input !== undefined && !isFromTool) this.#changeTool(path, (item) => ({ ...item, input }));
    return { toolCallId: key, isShown: this.#indexes.has(key) };
  }

  /** Shows what the journal has and the run has not shown: the messages that it read, and how each call ended. */
  recordJournal(calls: InspectedCall[]): void {
    for (const item of this.transcript.items) if (item.type === "input") this.#set(abandoned(item));
    for (const item of deliveredItems(this.run)) this.#add(item);
    for (const { path, name, written, outcome, isNested, output, isOutputFinal } of latestByPath(calls).values()) {
      if (!isNested && !this.isShown(path) && this.#mayShow(name))
        this.#add({ type: "tool", key: this.#toolKey(path), name, input: written });
      this.#changeTool(path, (item) => {
        const shown = isOutputFinal && output && !item.isHidden ? this.#outputOf(output) : null;
        return { ...item, result: outcome === "done" ? { output: shown } : { error: OUTCOME_TEXTS[outcome] } };
      });
    }
  }

  /** A `showTool` that throws has failed the turn, which must still be saved. */
  #mayShow(name: string): boolean {
    try {
      return this.options.showTool?.(name) ?? true;
    } catch {
      return false;
    }
  }

  #outputOf({ content, isJson, data }: Pick<ToolOutput, "content" | "isJson" | "data">): unknown {
    const value = isJson ? parsedOr(content) : content;
    return this.options.toolData ? { content, data: asJson(data ?? (isJson ? value : null)) } : value;
  }

  #writeInput({ path, index, name, text }: RunPart & { type: "tool-input" }): void {
    const inputs = this.#inputs.get(path) ?? new Map<number, TextItem | false>();
    if (!inputs.has(index) && text.trim()) {
      const key = this.#toolKey(toolCallPath(path, index));
      const input: TextItem | false = !this.#indexes.has(key) &&
        this.#mayShow(name) && { type: "input", key, name, pieces: [] };
      this.#inputs.set(path, inputs.set(index, input));
      if (input) this.#beginStep(path);
      if (input) this.#add(input);
    }
    const input = inputs.get(index);
    if (input) this.transcript.addText(input, text);
  }

  /** No protocol can take a tool's input back. So one that differs from the reply's is closed, and the call is shown anew. */
  #settleInputs(path: string, toolCalls: NonNullable<Message["toolCalls"]>): void {
    for (const [index, input] of this.#inputs.get(path) ?? []) {
      if (!input) continue;
      const { name, arguments: given } = toolCalls[index] ?? {};
      const written = textOf(input);
      const isKept = name !== undefined && name === input.name && isReadFrom(written, given);
      this.#set(isKept ? { type: "tool", key: input.key, name, input: given, written } : abandoned(input));
    }
    this.#inputs.delete(path);
  }

  /** Returns where the text went, unless that item takes no more. */
  #write(
    type: TextItem["type"],
    key: string,
    { path, text, replayed }: { path: string; text: string; replayed?: true },
  ) {
    if (!text) return undefined;
    if (!this.#indexes.has(key)) {
      this.#beginStep(path);
      this.#add({ type, key, pieces: [] });
    }
    const item = this.#get(key) as TextItem;
    if (item.done) return undefined;
    // A replayed text comes whole, and a process that died may have shown its start.
    this.transcript.addText(item, replayed ? text.slice(textOf(item).length) : text);
    return { path, item };
  }

  #reply(path: string, { toolCalls = [], sources = [], attachments = [] }: Message): void {
    this.#settleInputs(path, toolCalls);
    const calls = toolCalls.map(({ name, arguments: input = {} }, index): ToolItem => {
      return { type: "tool", key: this.#toolKey(toolCallPath(path, index)), name, input };
    });
    for (const [index, { id }] of toolCalls.entries()) {
      this.#calls.set(toolCallPath(path, index), { path: toolCallPath(path, index), id });
    }
    const shown = calls.filter(({ key, name }) => !this.#indexes.has(key) && (this.options.showTool?.(name) ?? true));
    if (shown.length) this.#beginStep(path);
    this.#close(this.#reasoningKey(path));
    if (toolCalls.length) this.#close(`text ${path}`);
    for (const [index, { url, title }] of sources.entries()) {
      this.#add({ type: "source", key: `source ${path} ${index}`, url, title });
    }
    for (const [index, { mediaType, file, url }] of (attachments as StoredAttachment[]).entries()) {
      this.#add({ type: "file", key: `file ${path} ${index}`, mediaType, file, url });
    }
    for (const call of shown) this.#add(call);
    if (toolCalls.length) return;
    this.#drafts.set(agentPathOf(path), path);
    const draft = this.#get(`text ${path}`) as TextItem | undefined;
    if (draft && !draft.done) this.#set({ ...draft, isDraft: true });
  }

  /** Gives an agent's last answer the text that has entered the history. Returns false if it had none open. */
  #settleDraft(agentPath: string, text: string): boolean {
    const path = this.#drafts.get(agentPath);
    if (path === undefined) return false;
    this.#drafts.delete(agentPath);
    if (!this.#indexes.has(`text ${path}`)) this.#write("text", `text ${path}`, { path, text });
    const draft = this.#get(`text ${path}`) as TextItem | undefined;
    if (draft && !draft.done) this.#set(rewritten(draft, text));
    return true;
  }

  /** An answer has been streamed as a reply or as the text of a `final` tool, unless the `onError` hook gave it. */
  #answer(path: string, { content }: Message): void {
    const wasDraft = this.#settleDraft(path, content);
    const open = [...this.#open.values()].filter(isText);
    for (const { key } of open) if (agentPathOf(key.slice(key.indexOf(" ") + 1)) === path) this.#close(key);
    if (wasDraft || this.transcript.items.some(({ key }) => key.startsWith(`text ${path}/tool:`))) return;
    this.#write("text", `answer ${path}`, { path, text: content });
    this.#close(`answer ${path}`);
  }

  #result(part: RunPart & { type: "tool-result" }): void {
    const { path, content, isError, denied } = part;
    const known = this.#calls.get(path);
    if (known) known.hasResult = true;
    this.#changeTool(path, (item) => {
      const error = denied ? OUTCOME_TEXTS.denied : isError && this.#errorOf(path, content, item.name);
      const result = error ? { error } : { output: item.isHidden ? null : this.#outputOf(part) };
      return { ...item, progress: undefined, result };
    });
    // A question that was answered outside the page would stay open, and end as a call that was not made.
    for (const open of this.#open.values()) {
      if (open.type === "tool" && open.askedBy && open.askedBy === this.#toolKey(path))
        this.#set({ ...open, result: { output: null } });
    }
  }

  /** An error does not say whether the tool ran. The journal does. */
  #errorOf(path: string, content: string, name: string): string {
    const outcome = this.run.calls().findLast((call) => call.path === path)?.outcome ?? "failed";
    if (outcome === "unknown") return OUTCOME_TEXTS.unknown;
    const generic = outcome === "not_run" ? NOT_STARTED : OUTCOME_TEXTS[outcome === "done" ? "failed" : outcome];
    return textFor(this.options, new Error(content), generic, name);
  }

  /** Parallel agents share a step, as clients forget open text and calls when a step ends. */
  #beginStep(path: string): void {
    if (!this.#open.size) this.#add({ type: "step", key: `step ${path}` });
  }

  #close(key: string): void {
    const item = this.#get(key) as TextItem | undefined;
    if (item && !item.done) this.#set({ ...item, done: true });
  }

  #changeTool(path: string, change: (item: ToolItem) => ToolItem): void {
    const item = this.#get(this.#toolKey(path));
    if (item?.type === "tool" && !item.result) this.#set(change(item));
  }

  /** Models repeat their own call ids across sub-agents, and a browser needs unique ones. */
  #toolKey(path: string, ...earlier: string[]): string {
    const key = `call_${hashOf(this.run.runId, path, ...earlier).slice(0, 24)}`;
    return (this.#get(key) as ToolItem | undefined)?.isAbandoned ? this.#toolKey(path, key) : key;
  }

  #reasoningKey = (path: string) => `reasoning${this.#restarts.get(path) ?? ""} ${path}`;

  #get = (key: string) => this.transcript.items[this.#indexes.get(key) ?? -1];

  #add(item: Item): void {
    if (!this.#indexes.has(item.key)) this.#set(item);
  }

  #set(item: Item): void {
    const index = this.#indexes.get(item.key) ?? this.transcript.items.length;
    this.transcript.set(index, item);
    this.#note(index, item);
  }

  #note(index: number, item: Item): void {
    this.#indexes.set(item.key, index);
    if (isOpen(item)) this.#open.set(item.key, item);
    else this.#open.delete(item.key);
  }
}
