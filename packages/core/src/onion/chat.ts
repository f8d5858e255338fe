import type { Message, ToolCall } from "../model/message.js";
import { show } from "../model/options.js";
import type { ChatRequest, ChatTurn, JsonSchema, Provider, Usage } from "../model/provider.js";
import { jsonSchemaOf } from "../model/schema.js";
import { type Centre, compose, type Handler, HasSignal, type Layer } from "./call.js";
import { type ChatCall, type ChatTrace, copySampling, whileLive } from "./chat-call.js";
import { count } from "./count.js";
import type { ChatMiddleware } from "./invocation.js";
import { type Middleware, pluginLayer } from "./plugin-layer.js";
import { acceptTurn, adoptReply, isTurn } from "./reply.js";
import { timed, type Watch } from "./timed.js";

type ChatLayer = Layer<ChatCall, ChatTurn>;
export type ChatOnion = Handler<ChatCall, ChatTurn>;

export function chatOnion(plugins: readonly { name: string; chat?: ChatMiddleware }[], withLayers: boolean): ChatOnion {
  const layers = plugins.flatMap((plugin) => {
    const { name, chat } = plugin;
    if (!chat) return [];
    const middleware: Middleware<ChatCall, ChatTurn> = (call, next) => chat.call(plugin, call.inv, next);
    return pluginLayer(name, "chat()", withLayers ? timed(name, middleware, watch) : middleware, acceptTurn);
  });
  return compose([record, ...layers, count("chatCalls", acceptTurn)], callProvider);
}

const watch: Watch<ChatCall, ChatTurn> = {
  request: ({ inv }) => ({
    messages: inv.messages.slice(),
    tools: inv.tools.map((spec) => ({ ...spec })),
    sampling: copySampling(inv.sampling),
    provider: inv.provider,
  }),
  result: (turn) => (turn as ChatTurn).assistant,
};

/** Opens and ends the call's node, and takes the reply into the run. */
const record: ChatLayer = (inner) => (call) => {
  const { trace, task } = call;
  const { provider, onToken } = call.inv;
  let turn: ChatTurn | undefined;
  task.node?.describe(() => describe(trace, provider, turn));
  return call.complete(inner, ({ assistant, usage, finishReason }) => {
    turn = { assistant: adoptReply(assistant, task, trace.agent.name), usage, finishReason };
    if (!trace.streamed) onToken?.(assistant.content);
    return turn;
  });
};

function describe({ task, sent, spent, layers }: ChatTrace, first: Provider, turn: ChatTurn | undefined) {
  const { name, model } = sent?.provider ?? first;
  const numbered = sent && task.node?.observation.numberMessages(sent.messages);
  return {
    provider: name,
    model,
    response: turn?.assistant.content,
    reasoning: turn?.assistant.reasoning,
    toolCalls: turn && (turn.assistant.toolCalls ?? []),
    finishReason: turn?.finishReason,
    promptTokens: spent?.promptTokens,
    completionTokens: spent?.completionTokens,
    cachedTokens: spent?.cachedTokens,
    costUsd: spent?.costUsd,
    prompt: numbered?.prompt,
    newMessages: numbered?.newMessages,
    newMessagesFrom: numbered?.from,
    tools: sent?.tools,
    sampling: sent?.sampling,
    layers: task.node?.layersOf(layers),
  };
}

class Request extends HasSignal implements ChatRequest {
  messages: Message[];
  tools: ChatRequest["tools"];
  sampling: ChatRequest["sampling"];
  output: JsonSchema | undefined;
  onToken: ChatRequest["onToken"];

  constructor(call: ChatCall) {
    super(call);
    const { inv, task } = call;
    this.messages = inv.messages;
    this.tools = inv.tools;
    this.sampling = inv.sampling;
    this.output = inv.output && jsonSchemaOf(inv.output);
    this.onToken = whileLive(task, inv.onToken);
  }
}

const callProvider: Centre<ChatCall, ChatTurn> = {
  start(call) {
    const { provider, messages, tools, sampling } = call.inv;
    call.provider = provider;
    if (call.task.node) {
      const names = tools.map(nameOf);
      call.trace.sent = { provider, messages: messages.slice(), tools: names, sampling: copySampling(sampling) };
    }
    return provider.chat(new Request(call));
  },
  // Also for a reply that comes after an abort: it was paid for.
  returned(turn, { trace, task, provider }) {
    if (!isTurn(turn)) {
      const cure = 'Return { assistant: { role: "assistant", content } }, with content a string.';
      throw new TypeError(`Provider "${provider.name}" returned ${show(turn)} that is no ChatTurn. ${cure}`);
    }
    const usage = addUsage({}, turn.usage);
    if (task.node) trace.spent = addUsage(usage, trace.spent);
    task.session.ledger.charge(usage, provider);
    return turn;
  },
  threw(error, { trace }) {
    trace.thrown = [...(trace.thrown ?? []), error];
    throw error;
  },
};

const nameOf = ({ name }: Pick<ToolCall, "name">) => name;

/** Leaves out what is no amount: one NaN would switch a budget off. */
function addUsage(a: Usage, b: Usage | undefined): Usage {
  const sum = (x: number | undefined, y = -1) => (Number.isFinite(y) && y >= 0 ? (x ?? 0) + y : x);
  return {
    promptTokens: sum(a.promptTokens, b?.promptTokens),
    completionTokens: sum(a.completionTokens, b?.completionTokens),
    cachedTokens: sum(a.cachedTokens, b?.cachedTokens),
    costUsd: sum(a.costUsd, b?.costUsd),
  };
}
