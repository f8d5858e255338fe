import { hashOf } from "../checks/hash.js";
import { frozenCopy } from "../checks/json.js";
import { checkOptions, is } from "../checks/options.js";
import { endsRun, LimitError, RunInterrupt } from "../messages/errors.js";
import type { ToolOutput } from "../messages/message.js";
import { segmentOf } from "../messages/path.js";
import type { CallToTool } from "../onion/call.js";
import { recordTool } from "../onion/layers/record.js";
import { ToolAttempt } from "../onion/tool-attempt.js";
import type { Task } from "../task/task.js";
import { startCall } from "./run-tools.js";

const refuseTransfer = recordTool(async ({ call }) => {
  call.skipped = true;
  return { content: "A tool cannot transfer the conversation. Only the model can.", isError: true };
});

/** `ctx.callTool()`: sends a call of one of the agent's tools through the whole onion, inside the calling tool's task. */
export async function callTool(caller: Task, name: string, args: object = {}): Promise<ToolOutput> {
  checkOptions("ctx.callTool()", { name, args }, { name: is.required(is.text), args: is.object });
  const { run, depth } = caller.frame;
  const { maxDepth } = run.app.limits;
  try {
    if (depth >= maxDepth) throw new LimitError("maxDepth", maxDepth, `Calling "${name}" one call deeper`);
    return await makeCall(caller, name, JSON.stringify(args));
  } catch (error) {
    // A failure goes before a pause, which would hide it.
    const isWorse = caller.heldEnding instanceof RunInterrupt && !(error instanceof RunInterrupt);
    if (endsRun(error) && (!caller.heldEnding || isWorse)) {
      caller.heldEnding = error;
      // As in a reply, a failure stops the calls beside it.
      if (!(error instanceof RunInterrupt)) caller.abortInside(error);
    }
    throw error;
  }
}

async function makeCall(caller: Task, name: string, json: string): Promise<ToolOutput> {
  const { agent } = callOf(caller);
  // Nothing in the path depends on timing, so a resume finds the call however the caller's promises interleave.
  const segment = caller.uniqueSegment(`call:${segmentOf(name.slice(0, 64))}:${hashOf(json)}`);
  const id = `call_${hashOf(`${caller.path}/${segment}`)}`;
  const call = startCall(agent, { id, name, arguments: frozenCopy(JSON.parse(json)) }, segment, caller);
  const { task } = call;
  call.caller = caller;
  task.frame = { ...task.frame, depth: task.frame.depth + 1 };
  task.containsInterrupts = true;
  try {
    const onion = agent.plan.transfers.has(name) ? refuseTransfer : task.frame.run.onions.tool;
    const output = await onion(new ToolAttempt(call));
    // `afterTool` may make the result anew. The caller must still learn that the call was denied, or could have paid.
    const { denied, outcomeUnknown } = call.outputBeforeHook ?? output;
    return { ...output, ...(denied && { denied, isError: true }), ...(outcomeUnknown && { outcomeUnknown }) };
  } finally {
    // A layer that answers in the tool's place only replays this call. It has all of the tool's messages, in their order.
    if (callOf(caller).started) caller.pendingMessages?.push(...(task.pendingMessages ?? []));
  }
}

/** The task of an attempt is a fork of the call's own. */
const callOf = (task: Task): CallToTool => (task.call as CallToTool | undefined) ?? callOf(task.parent as Task);
