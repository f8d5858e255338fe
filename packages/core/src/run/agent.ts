import type { AgentPlan } from "../define/plan.js";
import { BudgetExceededError, ProviderError, RunInterrupt } from "../model/errors.js";
import type { Message } from "../model/message.js";
import { checkValue, is } from "../model/options.js";
import type { ChatTurn } from "../model/provider.js";
import { type Checked, describeIssues, parseAnswer } from "../model/schema.js";
import { ChatCall, ChatTrace, whileLive } from "../onion/chat-call.js";
import { StepContext } from "../task/context.js";
import { type Equipped, equip } from "./equip.js";
import { runTools } from "./exchange.js";
import type { RunTask } from "./session.js";
import { View } from "./view.js";

const MAX_CORRECTIONS = 2;

/** Goes round until the model answers: a model call, then the tools that it asked for. */
export async function runAgent(plan: AgentPlan, task: RunTask): Promise<unknown> {
  const { name, maxRounds = 50 } = plan;
  task.outbox = [];
  try {
    const agent = await equip(plan, task);
    const view = new View(name, agent.prompt, task.thread.state);
    let corrections = 0;

    for (let round = 1; round <= maxRounds; round++) {
      deliver(task);
      const call = chatCall(agent, task, view.request(), round);
      let turn: ChatTurn;
      let standIn = false;
      try {
        turn = await task.session.runtime.onions.chat(call);
      } catch (error) {
        turn = await recover(error, call, agent, task);
        standIn = true;
      }

      if (turn.assistant.toolCalls) {
        await runTools(turn.assistant, round, agent, task);
        continue;
      }

      const { answer, checked } = await readAnswer(turn, agent, task);
      if (!checked.issues) {
        task.thread.state.history.push(answer);
        task.thread.finishReason = turn.finishReason ?? "stop";
        return checked.value;
      }
      const reasons = describeIssues(checked.issues);
      if (standIn || corrections++ === MAX_CORRECTIONS) {
        const cure = standIn ? "Return one that does from onError()." : "Describe the format in its prompt.";
        throw new Error(`The answer of agent "${name}" does not fit its "output" schema: ${reasons}. ${cure}`);
      }
      view.aside(turn.assistant, `That answer does not fit the schema: ${reasons}. Answer again, with the JSON alone.`);
    }
    const message = `Agent "${name}" has not answered after ${maxRounds} rounds. Raise its maxRounds to let it go on.`;
    throw task.session.root.confine(new BudgetExceededError("maxRounds", message));
  } finally {
    deliver(task);
  }
}

/** Moves what hooks and plugins said into the history, now that no exchange is open. */
function deliver({ outbox, thread }: RunTask): void {
  if (outbox?.length) for (const message of outbox.splice(0)) thread.state.history.push(message);
}

function chatCall({ plan, agent, provider, toolbox }: Equipped, parent: RunTask, messages: Message[], round: number) {
  const { model } = provider;
  const task = parent.child("chat", model, `chat:${round}`, parent.node && { provider: provider.name, model });
  const trace = new ChatTrace(task, agent);
  const listener = task.session.onToken;
  const source = listener && Object.freeze({ id: task.id, agent: agent.name });
  const onToken =
    source &&
    whileLive(task, (text) => {
      if (!text) return;
      trace.streamed = true;
      listener(text, source);
    });
  const { sampling = {}, output } = plan;
  return new ChatCall(trace, { messages, tools: toolbox.specs, sampling, provider, output, onToken });
}

/** Offers a provider's failure to `onError`. */
async function recover(error: unknown, call: ChatCall, { hooks, plan }: Equipped, task: RunTask): Promise<ChatTurn> {
  const fromProvider = error instanceof ProviderError || call.trace.thrown?.includes(error);
  if (!hooks.onError || !fromProvider || error instanceof RunInterrupt) throw error;
  task.check();
  const answer = await task.race(hooks.onError(error, new StepContext(task, plan.name)));
  if (answer === undefined) throw error;
  if (!plan.output) checkValue(`Agent "${plan.name}"`, answer, "onError()", is.string);
  const content = typeof answer === "string" ? answer : JSON.stringify(answer);
  return { assistant: Object.freeze({ role: "assistant", content, agent: plan.name }), finishReason: "other" };
}

async function readAnswer({ assistant, finishReason }: ChatTurn, { hooks, plan }: Equipped, task: RunTask) {
  const owner = `Agent "${plan.name}"`;
  if ((finishReason === "length" || finishReason === "content_filter") && !assistant.content.trim()) {
    const cure = finishReason === "length" ? "Raise sampling.maxTokens, or trim the history." : "Reword the request.";
    throw new Error(`${owner} got an empty answer: the model stopped for "${finishReason}". ${cure}`);
  }
  let answer = assistant;
  if (hooks.afterResponse) {
    task.check();
    const content = await task.race(hooks.afterResponse(answer.content, new StepContext(task, plan.name)));
    if (content != null) checkValue(owner, content, "afterResponse()", is.string);
    if (content != null) answer = Object.freeze({ ...answer, content });
  }
  const checked: Checked = plan.output
    ? await task.race(parseAnswer(plan.output, answer.content))
    : { value: answer.content };
  return { answer, checked };
}
