import { frozenCopy } from "../checks/json.js";
import type { Message, ToolCall, ToolOutput } from "../messages/message.js";
import { CallToTool } from "../onion/call.js";
import { recordTool } from "../onion/layers/record.js";
import { ToolAttempt } from "../onion/tool-attempt.js";
import { together } from "../stopping/together.js";
import type { RunningAgent } from "./prepare.js";

const NOT_RUN = { content: "This tool was not run: the run ended first.", isError: true };
const OUTCOME_UNKNOWN = {
  content: "The run ended after this tool started: outcome unknown. Check before you repeat it.",
  isError: true,
};
const NOT_TRANSFERRED = {
  content: "Not transferred: an earlier call of this reply has ended your turn.",
  isError: true,
};

/**
 * Sends each tool call of a reply through the tool onion. The reply and one result for each call then enter the history
 * together, also when the run is stopping, because APIs refuse a history in which a call has no result.
 *
 * Resolves to the call that ends the agent, if any: the first transfer or `final` tool of the reply that has succeeded.
 */
export async function runTools(agent: RunningAgent, reply: Message, round: number): Promise<CallToTool | undefined> {
  const { task, plan } = agent;
  const { toolCalls = [] } = reply;
  const calls = new Array<CallToTool | undefined>(toolCalls.length);
  const start = (index: number) => {
    calls[index] = startCall(agent, toolCalls[index] as ToolCall, `tool:${round}.${index}`);
    return new ToolAttempt(calls[index]);
  };
  const { tool } = task.frame.run.onions;
  const isTransfer = (index: number) => plan.transfers.has((toolCalls[index] as ToolCall).name);
  try {
    const runOther = (index: number) => (isTransfer(index) ? undefined : tool(start(index)));
    await together(task, toolCalls.length, plan.toolConcurrency ?? Infinity, runOther);
    // Transfers go last and one at a time, so that one which succeeds is sure to count, and nobody is asked in vain.
    for (let index = 0; index < toolCalls.length; index++) {
      if (isTransfer(index)) await (calls.slice(0, index).some(endsAgent) ? skip : tool)(start(index));
    }
  } finally {
    addToHistory(agent, reply, calls);
  }

  const ending = calls.find(endsAgent);
  const to = ending && plan.transfers.get(ending.toolCall.name)?.name;
  if (to) task.frame.run.subscribers?.send(task, plan.name, { type: "handoff", to }, ending.replayed);
  return ending;
}

/** `afterTool` can drop a denial's `isError`, so the result from inside that hook must be a success too. */
function endsAgent(call: CallToTool | undefined): boolean {
  if (!call?.output) return false;
  const { agent, toolCall, output, outputBeforeHook = output } = call;
  if (!agent.plan.transfers.has(toolCall.name) && !call.isFinal) return false;
  return !output.isError && !outputBeforeHook.isError && !outputBeforeHook.denied;
}

/** Ends a transfer without running it. Observers and the caller still see a call with a result. */
const skip = recordTool(async ({ call }) => {
  call.skipped = true;
  return NOT_TRANSFERRED;
});

function addToHistory({ task, plan }: RunningAgent, reply: Message, calls: (CallToTool | undefined)[]): void {
  const { history } = task.conversation.state;
  history.push(reply);
  reply.toolCalls?.forEach((toolCall, index) => {
    const call = calls[index];
    const message = resultMessage(toolCall, call?.output ?? (call?.started ? OUTCOME_UNKNOWN : NOT_RUN), plan.name);
    const target = plan.transfers.get(toolCall.name);
    if (target && endsAgent(call)) message.handoff = target.name;
    else if (target) message.isError = true;
    history.push(Object.freeze(message));
    if (call?.task.pendingMessages?.length) task.pendingMessages?.push(...call.task.pendingMessages);
  });
}

export function startCall(agent: RunningAgent, toolCall: ToolCall, segment: string, parent = agent.task): CallToTool {
  const { span } = parent;
  // An unknown name is the model's own text, which may be huge or hold a secret.
  const isKnown = agent.toolbox.byName.has(toolCall.name);
  const name = isKnown ? toolCall.name : (span?.observation.masked(toolCall.name.slice(0, 200)) ?? "");
  const task = parent.child("tool", name, segment, span && { toolCallId: toolCall.id });
  // Each call has its own list, so that the order of added messages does not depend on which tool is quicker.
  task.pendingMessages = [];
  return new CallToTool(task, agent, toolCall);
}

function resultMessage({ id, name }: ToolCall, { content, isError, attachments }: ToolOutput, agent: string): Message {
  const message: Message = { role: "tool", content, agent, toolCallId: id, toolName: name };
  if (isError) message.isError = true;
  if (attachments?.length) message.attachments = frozenCopy(attachments);
  return message;
}
