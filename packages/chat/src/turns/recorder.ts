import type { Message, RunPart } from "@thenajs/core";
import { toolCallPath } from "@thenajs/core/plugin";
import type { Question } from "@thenajs/durable";
import { type ChatOptions, textFor } from "../options.js";
import { type Item, isOpen, isText, NOT_ALLOWED, type TextItem, type ToolItem, textOf } from "../threads/items.js";
import { hashOf } from "../threads/stored-thread.js";
import type { Transcript } from "./transcript.js";

const TOOL_FAILED = "This tool failed.";

const agentPathOf = (callPath: string) => callPath.slice(0, callPath.lastIndexOf("/"));

/** Writes a run's parts into a transcript. It decides what the browser sees, and skips what a resume replays. */
export class Recorder {
  readonly #indexes = new Map<string, number>();
  /** The indexes of the items that can still change. */
  readonly #open = new Set<number>();
  /** How often each model call has restarted. Each try has a reasoning item of its own. */
  readonly #restarts = new Map<string, number>();
  /** The paths of the agents whose answer is already shown. */
  readonly #answered = new Set<string>();

  constructor(
    private readonly transcript: Transcript,
    private readonly runId: string,
    private readonly options: ChatOptions,
  ) {
    for (const [index, item] of transcript.items.entries()) this.#note(index, item);
  }

  record(part: RunPart): void {
    const { path } = part;
    // Of a nested run, only a call that has asked a question has an item.
    if (part.depth > 0 && part.type !== "tool-result") return;
    switch (part.type) {
      case "reasoning":
        if (this.options.reasoning) this.#write("reasoning", this.#reasoningKey(path), part);
        break;
      case "restart":
        this.#close(this.#reasoningKey(path));
        this.#restarts.set(path, (this.#restarts.get(path) ?? 0) + 1);
        break;
      case "text":
        this.#write("text", `text ${path}`, part);
        break;
      case "reply":
        this.#reply(path, part.message);
        break;
      case "answer":
        this.#answer(path, part.message);
        break;
      case "tool-progress":
        this.#changeTool(path, (item) => (item.isHidden ? item : { ...item, progress: part.value }));
        break;
      case "tool-result":
        this.#result(part);
        break;
      case "handoff":
        this.#add({ type: "handoff", key: `handoff ${path}`, from: part.agent, to: part.to });
        break;
      case "message": {
        const { id = path, content } = part.message;
        this.#add({ type: "message", key: `message ${id}`, id, text: content });
      }
    }
  }

  /** Shows the output of a workflow in which no agent has said anything. */
  recordOutput(output: unknown): void {
    if (typeof output !== "string" || this.transcript.items.some((item) => item.type === "text")) return;
    this.#write("text", "output", { path: "", text: output });
  }

  /** Gives a question a tool item, which a nested or hidden call does not have yet. Returns the item's key. */
  recordQuestion({ path, name, args }: Question): string {
    const key = this.#toolKey(path);
    this.#add({ type: "tool", key, name, input: args, isHidden: true });
    return key;
  }

  #write(type: TextItem["type"], key: string, part: { path: string; text: string; replayed?: true }): void {
    if (!part.text) return;
    if (!this.#indexes.has(key)) {
      this.#beginStep(part.path);
      this.#add({ type, key, pieces: [] });
    }
    const item = this.#get(key) as TextItem;
    // A replayed text comes whole, and a process that died may have shown its start.
    if (!item.done) this.transcript.addText(item, part.replayed ? part.text.slice(textOf(item).length) : part.text);
  }

  #reply(path: string, { toolCalls = [], sources = [] }: Message): void {
    const calls = toolCalls.map(({ name, arguments: input = {} }, index): ToolItem => {
      return { type: "tool", key: this.#toolKey(toolCallPath(path, index)), name, input };
    });
    const shown = calls.filter(({ key, name }) => !this.#indexes.has(key) && (this.options.showTool?.(name) ?? true));
    if (shown.length) this.#beginStep(path);
    this.#close(this.#reasoningKey(path));
    this.#close(`text ${path}`);
    for (const [index, { url, title }] of sources.entries()) {
      this.#add({ type: "source", key: `source ${path} ${index}`, url, title });
    }
    for (const call of shown) this.#add(call);
    if (toolCalls.length) this.#answered.delete(agentPathOf(path));
    else this.#answered.add(agentPathOf(path));
  }

  /** An answer has been streamed as a reply or as the text of a `final` tool, unless the `onError` hook gave it. */
  #answer(path: string, { content }: Message): void {
    const open = [...this.#open].map((index) => this.transcript.items[index] as Item).filter(isText);
    for (const { key } of open) if (agentPathOf(key.slice(key.indexOf(" ") + 1)) === path) this.#close(key);
    const isShown =
      this.#answered.has(path) || this.transcript.items.some(({ key }) => key.startsWith(`text ${path}/tool:`));
    if (isShown) return;
    this.#write("text", `answer ${path}`, { path, text: content });
    this.#close(`answer ${path}`);
  }

  #result({ path, content, isError, denied, data }: RunPart & { type: "tool-result" }): void {
    const { options } = this;
    this.#changeTool(path, (item) => {
      const output = item.isHidden ? null : options.toolData ? { content, data: data ?? null } : content;
      const error = denied ? NOT_ALLOWED : isError && textFor(options, new Error(content), TOOL_FAILED, item.name);
      return { ...item, progress: undefined, result: error ? { error } : { output } };
    });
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
    const item = this.#get(this.#toolKey(path)) as ToolItem | undefined;
    if (item && !item.result) this.#set(change(item));
  }

  /** Models repeat their own call ids across sub-agents, and a browser needs unique ones. */
  #toolKey = (path: string) => `call_${hashOf(this.runId, path).slice(0, 24)}`;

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
    if (isOpen(item)) this.#open.add(index);
    else this.#open.delete(index);
  }
}
