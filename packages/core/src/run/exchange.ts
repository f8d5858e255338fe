import { frozenCopy } from "../model/json.js";
import type { ToolCall as Asked, Message, ToolOutput } from "../model/message.js";
import { ToolCall, ToolTrace } from "../onion/tool-call.js";
import { together } from "../task/together.js";
import type { Equipped } from "./equip.js";
import type { RunTask } from "./session.js";

const NOT_RUN = { content: "This tool was not run: the run ended first.", isError: true };
const UNKNOWN = {
  content: "The run ended after this tool started: outcome unknown. Check before you repeat it.",
  isError: true,
};

/** Runs the tools that a reply asks for. The reply and its results enter the history together, however they end. */
export async function runTools(reply: Message, round: number, agent: Equipped, task: RunTask): Promise<void> {
  const asked = reply.toolCalls as Asked[];
  const traces: (ToolTrace | undefined)[] = [];
  const outputs: (ToolOutput | undefined)[] = [];

  const runOne = async (index: number) => {
    const call = asked[index] as Asked;
    const known = agent.toolbox.byName.has(call.name);
    const name = known ? call.name : (task.node?.observation.masked(call.name.slice(0, 200)) ?? "");
    const own = task.child("tool", name, `tool:${round}.${index}`, task.node && { toolCallId: call.id });
    // Its own, so that the order of added messages does not depend on which tool is quicker.
    own.outbox = [];
    const trace = new ToolTrace(own, agent, call);
    traces[index] = trace;
    outputs[index] = await task.session.runtime.onions.tool(new ToolCall(trace));
  };

  try {
    await (asked.length === 1
      ? runOne(0)
      : together(task, asked.length, agent.plan.toolConcurrency ?? Infinity, runOne));
  } finally {
    const { history } = task.thread.state;
    history.push(reply);
    asked.forEach((call, index) => {
      history.push(
        resultMessage(call, outputs[index] ?? (traces[index]?.started ? UNKNOWN : NOT_RUN), agent.plan.name),
      );
    });
    for (const trace of traces) for (const message of trace?.task.outbox ?? []) task.outbox?.push(message);
  }
}

function resultMessage({ id, name }: Asked, { content, isError, attachments }: ToolOutput, agent: string): Message {
  const message: Message = { role: "tool", content, agent, toolCallId: id, toolName: name };
  if (isError) message.isError = true;
  if (attachments?.length) message.attachments = frozenCopy(attachments);
  return Object.freeze(message);
}
