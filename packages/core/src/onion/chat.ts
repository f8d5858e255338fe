import type { ThenaPlugin } from "../app/plugin.js";
import { show } from "../checks/options.js";
import { ProviderError } from "../messages/errors.js";
import { notesIn } from "../messages/message.js";
import type { ChatRequest, ChatTurn } from "../messages/provider.js";
import { jsonSchemaOf } from "../messages/schema.js";
import { HasSignal } from "./attempt.js";
import { deferredOf, shownOf } from "./call.js";
import { type ChatAttempt, copySampling, whileOpen } from "./chat-attempt.js";
import { compose, type Layer } from "./compose.js";
import type { ChatInvocation } from "./invocation.js";
import { count } from "./layers/count.js";
import { execute, type Target } from "./layers/execute.js";
import { pluginLayers } from "./layers/plugin.js";
import { recordChat } from "./layers/record.js";
import type { Compared } from "./layers/timed.js";
import { acceptTurn, isTurn } from "./reply.js";
import { chargeCall } from "./usage.js";

export type ChatLayer = Layer<ChatAttempt, ChatTurn>;

/** The onion of every model call. With `timeLayers`, it records `data.layers`. */
export function chatOnion(installed: readonly ThenaPlugin[], timeLayers: boolean) {
  const plugins = pluginLayers(installed, "chat", acceptFromPlugin, timeLayers && compared);
  return compose([recordChat, ...plugins, count("chatCalls", acceptTurn)], callProvider);
}

/** A layer may make the turn anew. An outer layer that stores it must still learn which of its calls are refused. */
function acceptFromPlugin(value: unknown, plugin: string, method: string, { call }: ChatAttempt): ChatTurn {
  const turn = acceptTurn(value, plugin, method);
  return call.removedTools && !turn.removedTools ? { ...turn, removedTools: call.removedTools } : turn;
}

const compared: Compared<ChatAttempt, ChatTurn> = {
  request: ({ inv }) => ({
    messages: inv.messages.slice(),
    tools: inv.tools.map((spec) => ({ ...spec })),
    sampling: copySampling(inv.sampling),
    provider: inv.provider,
  }),
  result: (turn) => (turn as ChatTurn).assistant,
};

function callProvider(attempt: ChatAttempt): Promise<ChatTurn> {
  const { call, inv } = attempt;
  checkToolChoice(inv);
  attempt.startProviderCall();
  call.toolsSent = inv.tools;
  if (call.live) call.live.tried = true;
  return execute(attempt, providerTarget);
}

const providerTarget: Target<ChatAttempt, ChatTurn> = {
  describe: ({ inv: { provider } }) => ({ name: provider.model, provider: provider.name }),
  start(attempt) {
    const { provider, messages, tools, sampling } = attempt.inv;
    if (attempt.task.span) {
      const names = shownOf(tools).map(({ name }) => name);
      attempt.call.sent = { provider, messages: messages.slice(), tools: names, sampling: copySampling(sampling) };
    }
    const request = new ProviderRequest(attempt);
    if (attempt.task.span) attempt.call.response = attempt.response = timeFirstChunk(request);
    return provider.chat(request);
  },
  returned(attempt, turn) {
    const { providerCall } = attempt;
    providerCall.status = "answered";
    if (!isTurn(turn)) {
      const { name } = providerCall.provider;
      const cure = 'Return { assistant: { role: "assistant", content } }, with content a string.';
      throw new TypeError(`Provider "${name}" returned ${show(turn)} that is no ChatTurn. ${cure}`);
    }
    chargeCall(attempt, turn);
    const { responseId, responseModel } = turn;
    if (attempt.response) attempt.call.response = Object.assign(attempt.response, { responseId, responseModel });
    const removedTools = removedAmong(turn, attempt);
    attempt.call.removedTools = removedTools;
    return removedTools ? { ...turn, removedTools } : turn;
  },
  threw(attempt, error) {
    attempt.providerCall.status = "threw";
    attempt.providerCall.error = error;
    if (error instanceof ProviderError && error.usage) chargeCall(attempt, { usage: error.usage });
    throw error;
  },
};

/** Gives an object that gets `firstChunkMs` when the provider first streams anything. */
function timeFirstChunk(request: ChatRequest) {
  const startedAt = performance.now();
  const timing: { firstChunkMs?: number } = {};
  for (const key of ["onToken", "onReasoning", "onToolInput"] as const) {
    const listener = request[key];
    if (!listener) continue;
    request[key] = (piece: unknown) => {
      if (piece) timing.firstChunkMs ??= performance.now() - startedAt;
      listener(piece as never);
    };
  }
  return timing;
}

/** Judged by the provider's own reply, so that a layer may still rename tools, or make calls out of the model's text. */
function removedAmong({ assistant }: ChatTurn, { inv, call }: ChatAttempt): string[] | undefined {
  let removed: string[] | undefined;
  for (const { name } of assistant.toolCalls ?? []) {
    if (inv.tools.some((spec) => spec.name === name) || !call.agent.toolbox.byName.has(name)) continue;
    removed ??= [];
    removed.push(name);
  }
  return removed;
}

/** Checked here, because only now is it known which tools the plugins have left in the request. */
function checkToolChoice({ toolChoice, tools, agent }: ChatInvocation): void {
  if (toolChoice === undefined || toolChoice === "auto" || toolChoice === "none") return;
  if (shownOf(tools).some(({ name }) => toolChoice === "required" || toolChoice.name === name)) return;
  const missing = toolChoice === "required" ? "no tools" : `no tool named "${toolChoice.name}"`;
  throw new TypeError(
    `Agent "${agent.name}": "toolChoice" cannot be met, as the model is shown ${missing}. Change either.`,
  );
}

class ProviderRequest extends HasSignal implements ChatRequest {
  messages: ChatRequest["messages"];
  tools: ChatRequest["tools"];
  deferredTools: ChatRequest["deferredTools"];
  memory: ChatRequest["memory"];
  toolChoice: ChatRequest["toolChoice"];
  sampling: ChatRequest["sampling"];
  output: ChatRequest["output"];
  onToken: ChatRequest["onToken"];
  onReasoning: ChatRequest["onReasoning"];
  onToolInput: ChatRequest["onToolInput"];
  limits: ChatRequest["limits"];

  constructor(attempt: ChatAttempt) {
    super(attempt);
    const { inv, task } = attempt;
    this.messages = inv.messages;
    this.limits = task.frame.run.app.limits;
    this.tools = shownOf(inv.tools);
    if (this.tools !== inv.tools) this.deferredTools = deferredOf(inv.tools);
    // The view may have to find a masked `state.memory` by counting system messages, so it must not count the notes.
    const notes = notesIn(inv.messages);
    this.memory = attempt.call.agent.view.memoryIn(notes ? inv.messages.filter((one) => one !== notes) : inv.messages);
    this.toolChoice = inv.toolChoice;
    this.sampling = inv.sampling;
    this.output = inv.output && jsonSchemaOf(inv.output);
    this.onToken = attempt.tokensFrom(task, inv.onToken);
    this.onReasoning = whileOpen(task, inv.onReasoning);
    this.onToolInput = attempt.isFiltered ? undefined : whileOpen(task, attempt.call.live?.onToolInput);
  }
}
