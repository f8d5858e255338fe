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
export function runTools(reply: Message, round: number, agent: Equipped, task: RunTask): Promise<void> {
  const asked = reply.toolCalls as Asked[];
  const traces = new Array<ToolTrace | undefined>(asked.length);

  const runOne = (index: number) => {
    const call = asked[index] as Asked;
    const known = agent.toolbox.byName.has(call.name);
    const name = known ? call.name : (task.node?.observation.masked(call.name.slice(0, 200)) ?? "");
    const own = task.child("tool", name, `tool:${round}.${index}`, task.node && { toolCallId: call.id });
    // Its own, so that the order of added messages does not depend on which tool is quicker.
    own.outbox = [];
    const trace = new ToolTrace(own, agent, call);
    traces[index] = trace;
    return task.session.runtime.onions.tool(new ToolCall(trace));
  };

  const record = () => {
    const { history } = task.thread.state;
    history.push(reply);
    for (let index = 0; index < asked.length; index++) {
      const trace = traces[index];
      const output = trace?.output ?? (trace?.started ? UNKNOWN : NOT_RUN);
      history.push(resultMessage(asked[index] as Asked, output, agent.plan.name));
      if (trace?.task.outbox?.length) task.outbox?.push(...trace.task.outbox);
    }
  };
  return together(task, asked.length, agent.plan.toolConcurrency ?? Infinity, runOne).then(record, (error) => {
    record();
    throw error;
  });
}

function resultMessage({ id, name }: Asked, { content, isError, attachments }: ToolOutput, agent: string): Message {
  const message: Message = { role: "tool", content, agent, toolCallId: id, toolName: name };
  if (isError) message.isError = true;
  if (attachments?.length) message.attachments = frozenCopy(attachments);
  return Object.freeze(message);
}
