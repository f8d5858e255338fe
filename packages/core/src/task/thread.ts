import type { RunState } from "../define/context.js";
import { frozenCopy } from "../model/json.js";
import type { Attachment, Message, ToolCall } from "../model/message.js";
import type { FinishReason } from "../model/provider.js";

/** One line of conversation: a run's, or a parallel branch's until it is merged. */
export class Thread {
  output: unknown;
  finishReason: FinishReason | undefined;
  #callIds: Set<string> | undefined;
  #branchedAt = 0;

  constructor(readonly state: RunState) {}

  /** Begins a run: freezes the history that it was given, and adds the caller's message. */
  open(prompt: string, attachments: Attachment[] | undefined): void {
    const history = this.state.history.map((message) => (Object.isFrozen(message) ? message : frozenCopy(message)));
    checkExchanges(history);
    if (attachments?.length) history.push(frozenCopy({ role: "user", content: prompt, attachments }));
    else if (prompt) history.push(Object.freeze({ role: "user", content: prompt }));
    this.state.history = history;
  }

  /** The call's own id if that is new to this history; otherwise one derived from where the call is. */
  claimId(id: unknown, path: string, index: number): string {
    this.#callIds ??= new Set(this.state.history.flatMap(({ toolCalls = [] }) => toolCalls.map((call) => call.id)));
    let free = typeof id === "string" ? id : "";
    for (let salt = 0; !free || this.#callIds.has(free); salt++) {
      free = `call_${hash(`${path} ${salt}`)}_${this.state.history.length}_${index}`;
    }
    this.#callIds.add(free);
    return free;
  }

  branch(): Thread {
    const { state } = this;
    const branch = new Thread({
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

  /** Appends what the branches said, in order. Two of them may have used one call id. */
  merge(branches: Thread[], path: string): void {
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
    // One answer cut short is enough to make the whole output so.
    const reasons = branches.flatMap((branch) => branch.finishReason ?? []);
    this.finishReason = reasons.find((reason) => reason !== "stop") ?? reasons[0] ?? this.finishReason;
  }
}

function checkExchanges(history: Message[]): void {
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

/** FNV-1a. It only has to spread ids, and node:crypto would cost more to load than the rest of core. */
function hash(text: string): string {
  let value = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) value = Math.imul(value ^ text.charCodeAt(i), 0x01000193);
  return (value >>> 0).toString(36);
}
