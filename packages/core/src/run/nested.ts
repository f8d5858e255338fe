import type { NestedRunOptions } from "../define/context.js";
import type { Definition } from "../define/definition.js";
import { planOf } from "../define/plan.js";
import { asOrdinaryError, type BudgetExceededError, LimitError } from "../model/errors.js";
import { checkOptions } from "../model/options.js";
import { Ledger } from "../task/ledger.js";
import { segmentOf } from "../task/task.js";
import { Thread } from "../task/thread.js";
import { NESTED_RUN_RULES } from "./options.js";
import { RunSession, type RunTask } from "./session.js";
import { perform } from "./steps.js";

/** `ctx.runWorkflow`. */
export async function runNested(caller: RunTask, mark: string, definition: Definition, options: NestedRunOptions) {
  const plan = planOf("ctx.runWorkflow()", definition);
  checkOptions("ctx.runWorkflow()", options, NESTED_RUN_RULES);
  const { prompt, attachments, budget, key } = options;
  const outer = caller.session;
  const { maxDepth } = outer.limits;
  if (outer.depth >= maxDepth) throw new LimitError("maxDepth", maxDepth, `Nesting "${plan.name}" one run deeper`);

  const segment = `${mark}${segmentOf(plan.name)}${key === undefined ? "" : `@${segmentOf(key)}`}`;
  const task = caller.child(plan.kind, plan.name, caller.unique(segment));
  const own = budget && new Ledger(budget, task, { ledger: outer.ledger, path: task.path });
  task.session = new RunSession(outer.runtime, task, own ?? outer.ledger, outer.depth + 1, undefined);
  task.thread = new Thread({ history: [], memory: [], notes: outer.run.notes });
  task.thread.open(prompt, attachments);
  task.shared = {};
  task.outbox = undefined;
  try {
    return await task.complete(perform(plan, task));
  } catch (error) {
    caller.check();
    throw task.confines(error) ? asOrdinaryError(error as BudgetExceededError) : error;
  } finally {
    own?.stopClock();
  }
}
