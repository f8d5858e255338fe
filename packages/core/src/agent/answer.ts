import { checkValue, is } from "../checks/options.js";
import { withCode } from "../messages/errors.js";
import type { Message } from "../messages/message.js";
import { describeIssues, type Repaired, readAnswer } from "../messages/schema.js";
import type { CallToTool } from "../onion/call.js";
import { forCaller } from "../output/part.js";
import { callWithContext } from "../task/context.js";
import type { AgentTurn } from "./call-model.js";
import type { RunningAgent } from "./prepare.js";

const MAX_CORRECTIONS = 2;

/** An answer that has entered the history. */
export interface Answer {
  message: Message;
  /** Its text, or the value that the `output` schema has parsed. */
  output: unknown;
  /** Whether the call that gave it was answered from a stored run. */
  replayed: boolean | undefined;
}

/**
 * The stage for a reply with no tool calls. If the answer is good, it enters the history and is returned.
 * If it does not fit the `output` schema, the model is told why, and nothing is returned.
 */
export async function checkAnswer(agent: RunningAgent, turn: AgentTurn): Promise<Answer | undefined> {
  const { plan, task, hooks } = agent;
  const schema = plan.output;
  throwIfEmpty(agent, turn);
  const message = hooks.afterResponse ? await afterResponse(agent, turn.assistant) : turn.assistant;
  // The answer is paid for, so it is parsed and kept also while an interrupt is waiting for other calls.
  const checked: Repaired = schema
    ? await task.until(readAnswer(schema, message.content, agent.lastCall?.mayRepair === true))
    : { value: message.content };
  if (checked.issues) return void askForCorrection(agent, turn, describeIssues(checked.issues));
  if (checked.repaired) task.span?.meta({ repaired: checked.repaired });
  task.conversation.state.history.push(message);
  task.conversation.finishReason = turn.finishReason ?? "stop";
  return { message, output: checked.value, replayed: agent.lastCall?.replayed };
}

/** Makes the result of a `final` tool the agent's answer. No model has written it, so it is streamed here. */
export async function finalToolAnswer(agent: RunningAgent, { task, toolCall, output, replayed }: CallToTool) {
  const { name } = agent.plan;
  const assistant = Object.freeze({ role: "assistant", content: output?.content ?? "", agent: name } as const);
  const answer = await checkAnswer(agent, { assistant, finishReason: "stop", source: `tool "${toolCall.name}"` });
  const text = answer?.message.content;
  if (text) task.frame.run.subscribers?.send(task, name, { type: "text", text }, replayed);
  return answer && { ...answer, replayed };
}

/** The last stage: tells the caller the answer, and gives the agent's output. */
export function finish({ plan, task }: RunningAgent, { message, output, replayed }: Answer): unknown {
  const { subscribers } = task.frame.run;
  subscribers?.send(task, plan.name, { type: "answer", message: forCaller(message) }, replayed);
  return output;
}

function throwIfEmpty({ plan, view }: RunningAgent, { assistant, finishReason }: AgentTurn): void {
  if ((finishReason !== "length" && finishReason !== "content_filter") || assistant.content.trim()) return;
  view.noteFailure(finishReason);
  const cure = finishReason === "length" ? "Raise sampling.maxTokens, or trim the history." : "Reword the request.";
  const message = `Agent "${plan.name}" got an empty answer: the model stopped for "${finishReason}". ${cure}`;
  throw withCode("empty_answer", new Error(message));
}

async function afterResponse({ plan, task, hooks }: RunningAgent, reply: Message): Promise<Message> {
  const content = await callWithContext(task, plan.name, (ctx) => hooks.afterResponse?.(reply.content, ctx));
  if (content == null) return reply;
  checkValue(`Agent "${plan.name}"`, content, "afterResponse()", is.string);
  return Object.freeze({ ...reply, content });
}

function askForCorrection(agent: RunningAgent, { assistant, source }: AgentTurn, reasons: string): void {
  if (source || agent.corrections++ === MAX_CORRECTIONS) {
    const cure = source ? `Return one that does from ${source}.` : "Describe the format in its prompt.";
    const message = `The answer of agent "${agent.plan.name}" does not fit its "output" schema: ${reasons}. ${cure}`;
    throw withCode("invalid_answer", new Error(message));
  }
  agent.view.addCorrection(
    assistant,
    `That answer does not fit the schema: ${reasons}. Answer again, with the JSON alone.`,
  );
}
