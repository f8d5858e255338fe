import type { RunState } from "../define/context.js";
import type { AgentPlan } from "../define/plan.js";
import type { Team } from "../define/team.js";
import type { Toolbox } from "../define/tool.js";
import { type Message, opensTurn, QUOTED_RESULTS } from "../messages/message.js";
import type { ChatRequest } from "../messages/provider.js";
import { markAnswered, markRefused, noteFor, type Unmarked } from "./refusals.js";

// Each of these messages is made once, because plugins and observers know a message by its identity.
const quotes = new WeakMap<Message, Message>();
const retold = new WeakMap<Message, { from: unknown[]; messages: Message[] }>();
const goOnAfter = new WeakMap<Message, Message>();

/** Another agent's answer as a user message. */
function quote(answer: Message): Message {
  const { agent, content } = answer;
  const known = quotes.get(answer) ?? Object.freeze({ role: "user", content: `[${agent}] ${content}`, agent });
  quotes.set(answer, known);
  return known;
}

/**
 * Whether the agent of `plan` is shown the tool calls of `other`. An agent that was renamed or removed is everyone's
 * teammate. Otherwise no agent would be shown its tool calls, and the model could make them again.
 */
export const seesCallsOf = (plan: AgentPlan, team: Team | undefined, other: string): boolean =>
  other === plan.name || team?.has(other) || !plan.workflowAgents.has(other);

/**
 * A teammate's reply and its results. Exchanges with tools that this agent lacks become part of the reply's text,
 * because some APIs refuse a history that calls a tool which is not in the request.
 */
function forTeammate(reply: Message, results: Message[], { byName }: Toolbox): Message[] {
  const { toolCalls = [], agent } = reply;
  const kept = toolCalls.filter(({ name }) => byName.has(name));
  if (kept.length === toolCalls.length) return [reply, ...results];

  const from = [...kept, ...results];
  const known = retold.get(reply);
  if (known?.from.length === from.length && known.from.every((one, index) => one === from[index]))
    return known.messages;

  const resultOf = new Map(results.map((result) => [result.toolCallId, result]));
  const told = toolCalls.flatMap(({ id, name, arguments: given }) => {
    if (byName.has(name)) return [];
    const { content, isError, attachments } = resultOf.get(id) ?? {};
    const files = attachments?.length ? ` (and files that are not shown here: ${attachments.length})` : "";
    return `[${agent} called ${name} with ${JSON.stringify(given)}. ${isError ? "Error" : "Result"}: ${content}${files}]`;
  });
  const content = [reply.content, ...told].filter(Boolean).join("\n\n");
  const rewritten: Message = { role: "assistant", content, agent, ...(kept.length > 0 && { toolCalls: kept }) };
  const quoted = toolCalls.flatMap(({ id, name }) => (byName.has(name) ? [] : (resultOf.get(id) ?? [])));
  Object.assign(rewritten, { [QUOTED_RESULTS]: () => quoted });
  const messages = [Object.freeze(rewritten), ...kept.flatMap(({ id }) => resultOf.get(id) ?? [])];
  retold.set(reply, { from, messages });
  return messages;
}

const system = (content: string): Message[] => (content ? [Object.freeze({ role: "system", content })] : []);

const systemCountOf = (messages: Message[]) => messages.findIndex((message) => message?.role !== "system");

/**
 * The shared history as one agent sees it: its system prompt, its own replies and tool calls, and only the answers of
 * other agents. What its team has said and found counts as its own. Each message is converted once, however many
 * requests the agent makes.
 */
export class AgentView {
  readonly #messages: Message[];
  /** Where the memory goes: after the prompt, if there is one. */
  readonly #memoryAt: number;
  #memory = "";
  #wasWithoutMemory = false;
  #read = 0;
  #lastReplyIsOwn = true;

  constructor(
    private readonly plan: AgentPlan,
    prompt: string,
    private readonly state: RunState,
    private readonly toolbox: Toolbox,
    private readonly team: Team | undefined,
  ) {
    this.#messages = system(prompt);
    this.#memoryAt = this.#messages.length;
  }

  /** The messages of the next request, in an array of their own. */
  nextRequest(): Message[] {
    const { history, memory } = this.state;
    while (this.#read < history.length) this.#readNext(history);
    this.#endWithUserTurn();
    const text = memory.join("\n");
    if (text !== this.#memory) this.#messages.splice(this.#memoryAt, this.#memory ? 1 : 0, ...system(text));
    this.#memory = text;
    this.#wasWithoutMemory ||= !text;
    return this.#messages.slice();
  }

  /** Finds the memory in a request that has passed the plugins. They may have added system messages, or masked its text. */
  memoryIn(sent: Message[]): ChatRequest["memory"] {
    if (!this.#memory) return undefined;
    const leading = sent.slice(0, systemCountOf(sent));
    let index = leading.findLastIndex(({ content }) => content === this.#memory);
    if (index < 0 && leading.length === systemCountOf(this.#messages)) index = this.#memoryAt;
    const found = leading[index];
    return found && { index, text: found.content, wasEmpty: this.#wasWithoutMemory };
  }

  /** Shows the model its rejected answer, and what was wrong with it. Neither message enters the history. */
  addCorrection(reply: Message, content: string): void {
    this.#messages.push(reply, this.#userMessage(content));
  }

  /** Call this with the `code` of a request's failure. */
  noteFailure(code: unknown): void {
    markRefused(this.state.history, this.#messages, code);
  }

  /**
   * An earlier turn may have failed for another cause, and left a message that has now been refused. This marks what such
   * turns have left, so that the next request is without it. If there is none, it may mark `reach` answered messages.
   */
  leaveOutEarlier(code: unknown, reach: number): Unmarked {
    const { history } = this.state;
    const end = history.findLastIndex(opensTurn);
    let unmarked = markRefused(history, this.#messages, code, end);
    if (unmarked.size === 0 && code === "content_filter") unmarked = markAnswered(history, this.#messages, end, reach);
    if (unmarked.size > 0) {
      this.#messages.length = this.#memoryAt;
      this.#memory = "";
      this.#read = 0;
    }
    return unmarked;
  }

  #take(history: Message[]): Message {
    const message = history[this.#read++] as Message;
    // In the turn that it failed, a message is still shown, as a later step may have a model that takes it.
    return message.refused && this.#read <= history.findLastIndex(opensTurn) ? noteFor(message) : message;
  }

  #readNext(history: Message[]): void {
    const message = this.#take(history);
    const { agent = this.plan.name, toolCalls } = message;
    if (!toolCalls || agent === this.plan.name || !seesCallsOf(this.plan, this.team, agent))
      return void this.#add(message);
    const results = history.slice(this.#read, this.#read + toolCalls.length).map(() => this.#take(history));
    for (const one of forTeammate(message, results, this.toolbox)) this.#add(one);
  }

  #add(message: Message): void {
    if (message.role === "assistant") {
      const { agent = this.plan.name } = message;
      this.#lastReplyIsOwn = seesCallsOf(this.plan, this.team, agent);
      if (this.#lastReplyIsOwn) {
        if (this.#messages.length > this.#memoryAt + (this.#memory ? 1 : 0)) this.#endWithUserTurn();
        this.#messages.push(message);
      } else if (!message.toolCalls?.length) this.#messages.push(quote(message));
    } else if (message.role !== "tool" || this.#lastReplyIsOwn) this.#messages.push(message);
  }

  /** Adds "Go on." after an assistant message, which an API would otherwise refuse or continue as a prefill. */
  #endWithUserTurn(): void {
    const last = this.#messages.at(-1);
    if (last?.role === "user" || last?.role === "tool") return;
    const known = last && goOnAfter.get(last);
    const goOn = known?.agent === this.plan.name ? known : this.#userMessage("Go on.");
    if (last) goOnAfter.set(last, goOn);
    this.#messages.push(goOn);
  }

  #userMessage(content: string): Message {
    return Object.freeze({ role: "user", content, agent: this.plan.name });
  }
}
