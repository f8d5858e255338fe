import { checkOptions } from "../checks/options.js";
import type { NestedRunOptions } from "../define/context.js";
import type { Definition } from "../define/definition.js";
import { planOf } from "../define/plan.js";
import { asOrdinaryError, type BudgetExceededError, LimitError } from "../messages/errors.js";
import { segmentOf } from "../messages/path.js";
import { BudgetMeter } from "../task/budget.js";
import { Conversation } from "../task/conversation.js";
import type { Task } from "../task/task.js";
import { NESTED_RUN_RULES } from "./options.js";
import { runPlan } from "./steps.js";

/** `ctx.runWorkflow()`: runs a definition inside the caller's task, with a frame and a conversation of its own. */
export async function runNested(caller: Task, pathPrefix: string, definition: Definition, options: NestedRunOptions) {
  const plan = planOf("ctx.runWorkflow()", definition);
  checkOptions("ctx.runWorkflow()", options, NESTED_RUN_RULES);
  const { prompt, attachments, budget, key } = options;
  const { run, meter, depth } = caller.frame;
  const { maxDepth } = run.app.limits;
  if (depth >= maxDepth) throw new LimitError("maxDepth", maxDepth, `Nesting "${plan.name}" one run deeper`);

  const segment = `${pathPrefix}${segmentOf(plan.name)}${key === undefined ? "" : `@${segmentOf(key)}`}`;
  const task = caller.child(plan.kind, plan.name, caller.uniqueSegment(segment));
  const ownMeter = budget && new BudgetMeter(budget, task, { meter, path: task.path });
  task.frame = {
    run,
    root: task,
    meter: ownMeter ?? meter,
    depth: depth + 1,
    instances: new Map(),
  };
  task.conversation = new Conversation({ history: [], memory: [], notes: run.context.notes });
  task.conversation.open(prompt, attachments);
  task.shared = {};
  task.pendingMessages = undefined;
  try {
    const output = await task.complete(runPlan(plan, task));
    options.onFinish?.(task.conversation.finishReason);
    return output;
  } catch (error) {
    caller.throwIfStopped();
    throw task.isLimitOf(error) ? asOrdinaryError(error as BudgetExceededError) : error;
  } finally {
    ownMeter?.stopClock();
  }
}
