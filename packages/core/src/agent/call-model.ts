import { checkValue, is } from "../checks/options.js";
import { ProviderError, RunInterrupt } from "../messages/errors.js";
import type { ChatTurn } from "../messages/provider.js";
import { CallToModel } from "../onion/call.js";
import { ChatAttempt } from "../onion/chat-attempt.js";
import { callWithContext } from "../task/context.js";
import type { RunningAgent } from "./prepare.js";
import type { Unmarked } from "./refusals.js";

/** The model's turn. If the `onError` hook or a `final` tool has given it instead, `source` names that. */
export type AgentTurn = ChatTurn & { source?: string };

/** Sends the agent's view of the history through the chat onion. `leftOut` has an item for each refusal in this round. */
export function callModel(agent: RunningAgent, round: number, leftOut: Unmarked[] = []): Promise<AgentTurn> {
  const { plan, provider, toolbox, view } = agent;
  const { sampling = {}, output } = plan;
  const { name, model } = provider;
  const messages = view.nextRequest();
  const key = leftOut.length > 0 ? `chat:${round}.${leftOut.length}` : `chat:${round}`;
  const task = agent.task.child("chat", model, key, agent.task.span && { provider: name, model });
  const call = new CallToModel(task, agent);
  agent.lastCall = call;
  const onToken = call.live?.onToken;
  const onReasoning = call.live?.onReasoning;
  const toolChoice = round === 1 ? plan.toolChoice : undefined;
  const fields = { messages, tools: toolbox.specs, toolChoice, sampling, provider, output, onToken, onReasoning };
  const attempt = new ChatAttempt(call, fields);
  const turn = task.frame.run.onions.chat(attempt);
  return turn.catch((error) => {
    const { code } = Object(error);
    // Each try reaches twice as far back. After the first round, the server has accepted what came before this turn.
    const reach = round === 1 ? 2 ** (leftOut.length + 1) : 0;
    const more = attempt.streamed ? undefined : view.leaveOutEarlier(code, reach);
    if (more?.size) return callModel(agent, round, [...leftOut, more]);
    // Leaving them out has not helped, so they may be blameless.
    const { history } = task.conversation.state;
    for (const unmarked of leftOut) for (const [index, message] of unmarked) history[index] = message;
    view.noteFailure(code);
    if (!agent.hooks.onError) throw error;
    return recover(agent, attempt, error);
  });
}

/** Offers a provider's failure to the `onError` hook. A plugin's own throw is not offered: it must end the run. */
async function recover(
  { plan, task, hooks }: RunningAgent,
  { providerCalls }: ChatAttempt,
  error: unknown,
): Promise<AgentTurn> {
  const thrownByProvider = providerCalls.some((one) => one.status === "threw" && one.error === error);
  if (!(error instanceof ProviderError || thrownByProvider) || error instanceof RunInterrupt) throw error;
  const answer = await callWithContext(task, plan.name, (ctx) => hooks.onError?.(error, ctx));
  if (answer === undefined) throw error;
  if (!plan.output) checkValue(`Agent "${plan.name}"`, answer, "onError()", is.string);
  const content = typeof answer === "string" ? answer : JSON.stringify(answer);
  const assistant = Object.freeze({ role: "assistant", content, agent: plan.name } as const);
  return { assistant, finishReason: "other", source: "onError()" };
}
