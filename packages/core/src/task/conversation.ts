import { frozenCopy } from "../checks/json.js";
import type { RunState } from "../define/context.js";
import { type Attachment, type Message, opensTurn, type ToolCall } from "../messages/message.js";
import type { FinishReason } from "../messages/provider.js";

/** The `state` that steps share, and their last output. A run has one, and so has each nested run and parallel branch. */
export class Conversation {
  output: unknown;
  finishReason: FinishReason | undefined;
  #callIds: Set<string> | undefined;
  #branchedAt = 0;

  constructor(readonly state: RunState) {}

  /** Begins a run: freezes the history that it was given, and adds the caller's message. */
  open(prompt: string, attachments: Attachment[] | undefined): void {
    const history = this.state.history.map((message) => (Object.isFrozen(message) ? message : frozenCopy(message)));
    checkToolResults(history);
    if (attachments?.length) history.push(frozenCopy({ role: "user", content: prompt, attachments }));
    else if (prompt) history.push(Object.freeze({ role: "user", content: prompt }));
    else unmarkLastTurn(history);
    this.state.history = history;
  }

  /**
   * Gives a tool call an id that is unique in the history. Models leave ids out or repeat them, and APIs refuse both.
   * A replacement is derived from the call's place, so that a resume makes the same id again.
   */
  claimId(id: unknown, path: string, index: number): string {
    this.#callIds ??= new Set(this.state.history.flatMap(({ toolCalls = [] }) => toolCalls.map((call) => call.id)));
    let free = typeof id === "string" ? id : "";
    for (let salt = 0; !free || this.#callIds.has(free); salt++) {
      free = `call_${hash(`${path} ${salt}`)}_${this.state.history.length}_${index}`;
    }
    this.#callIds.add(free);
    return free;
  }

  /** A conversation with a copy of the history. `memory` and `notes` stay shared. */
  branch(): Conversation {
    const { state } = this;
    const branch = new Conversation({
      history: state.history.slice(),
      get memory() {
        return state.memory;
      },
      set memory(memory) {
        state.memory = memory;
      },
      notes: state.notes,
    });
    branch.output = this.output;
    branch.#branchedAt = state.history.length;
    return branch;
  }

  /** Appends each branch's new messages, in order. A tool call whose id another branch has used gets a new id. */
  merge(branches: Conversation[], path: string): void {
    for (const branch of branches) this.#keepRefusalsOf(branch);
    const renamed = new Map<string | undefined, string>();
    const rename = (call: ToolCall, index: number) => {
      const id = this.claimId(call.id, path, index);
      renamed.set(call.id, id);
      return id === call.id ? call : { ...call, id };
    };
    for (let message of branches.flatMap((branch) => branch.state.history.slice(branch.#branchedAt))) {
      const toolCalls = message.toolCalls?.map(rename);
      const toolCallId = renamed.get(message.toolCallId) ?? message.toolCallId;
      if (toolCalls?.some((call, i) => call !== message.toolCalls?.[i]))
        message = frozenCopy({ ...message, toolCalls });
      if (toolCallId !== message.toolCallId) message = Object.freeze({ ...message, toolCallId });
      this.state.history.push(message);
    }
    // If any branch's answer was cut short, the combined output counts as cut short.
    const reasons = branches.flatMap((branch) => branch.finishReason ?? []);
    this.finishReason = reasons.find((reason) => reason !== "stop") ?? reasons[0] ?? this.finishReason;
  }

  /** A branch marks a refused message in its own copy of the history. */
  #keepRefusalsOf(branch: Conversation): void {
    const { history } = this.state;
    for (let index = 0; index < branch.#branchedAt; index++) {
      const message = branch.state.history[index];
      if (message?.refused && message.content === history[index]?.content) history[index] = message;
    }
  }
}

/** A run with no new message tries the last turn again, perhaps with a model that takes what was refused. */
function unmarkLastTurn(history: Message[]): void {
  for (let index = Math.max(history.findLastIndex(opensTurn), 0); index < history.length; index++) {
    const { refused, ...message } = history[index] as Message;
    if (refused) history[index] = Object.freeze(message);
  }
}

function checkToolResults(history: Message[]): void {
  const open = new Set<string | undefined>();
  const broken = (fault: string) =>
    new TypeError(`state.history has ${fault}. Keep each tool call and its results together, or drop them together.`);
  for (const [index, { role, toolCallId, toolCalls = [] }] of history.entries()) {
    if (role === "tool" && !open.delete(toolCallId)) throw broken(`a tool result with no call, at index ${index}`);
    if (role !== "tool" && open.size) break;
    for (const call of toolCalls) open.add(call.id);
  }
  if (open.size) throw broken(`no result for the tool call "${[...open][0]}"`);
}

/**
 * FNV-1a. It only has to spread ids, and node:crypto would take longer to load than the rest of core.
 * Do not change it: stored journals and cassettes hold the ids that it gave.
 */
function hash(text: string): string {
  let value = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) value = Math.imul(value ^ text.charCodeAt(i), 0x01000193);
  return (value >>> 0).toString(36);
}
