import { noteInput, runAgentStep } from "../agent/handoffs.js";
import { show } from "../checks/options.js";
import type { BranchPlan, LoopPlan, ParallelPlan, Plan, WorkflowPlan } from "../define/plan.js";
import { segmentOf } from "../messages/path.js";
import { together } from "../stopping/together.js";
import { callWithContext } from "../task/context.js";
import { once } from "../task/frame.js";
import type { Task } from "../task/task.js";

/** Does the work of one step inside `task`, and returns the step's output. The caller completes the task. */
export function runPlan(plan: Plan, task: Task): Promise<unknown> {
  if (plan.kind === "agent" || plan.kind === "workflow") noteInput(task);
  switch (plan.kind) {
    case "agent":
      return runAgentStep(plan, task);
    case "workflow":
      return runWorkflow(plan, task);
    case "loop":
      return runLoop(plan, task);
    case "parallel":
      return runParallel(plan, task);
    case "branch":
      return runBranch(plan, task);
    case "step":
      return callWithContext(task, plan.name, plan.run);
  }
}

async function runStep(plan: Plan, parent: Task, conversation = parent.conversation): Promise<unknown> {
  const task = parent.child(plan.kind, plan.name, parent.uniqueSegment(segmentOf(plan.name)));
  task.conversation = conversation;
  conversation.output = await task.complete(runPlan(plan, task));
  return conversation.output;
}

async function runWorkflow({ steps, state: State }: WorkflowPlan, task: Task): Promise<unknown> {
  if (State) task.shared = once(task.frame.instances, State, () => new State());
  for (const step of steps) await runStep(step, task);
  return task.conversation.output;
}

async function runLoop({ name, steps, until, maxIterations = 10 }: LoopPlan, task: Task): Promise<unknown> {
  const progress = { iterations: 0, exhausted: false };
  task.span?.setEndData(() => ({ ...progress }));
  while (!progress.exhausted) {
    progress.iterations++;
    for (const step of steps) await runStep(step, task);
    if (await callWithContext(task, name, until)) break;
    progress.exhausted = progress.iterations === maxIterations;
  }
  return task.conversation.output;
}

async function runBranch({ name, choose, cases }: BranchPlan, task: Task): Promise<unknown> {
  const key = await callWithContext(task, name, choose);
  const step = key === undefined ? undefined : cases.get(key);
  if (key !== undefined && !step) {
    const known = [...cases.keys()].join(", ");
    throw new Error(`Branch "${name}" has no case ${show(key)}. Return one of ${known}, or undefined, from choose().`);
  }
  task.span?.setEndData(() => ({ case: key ?? null }));
  return step ? runStep(step, task) : task.conversation.output;
}

async function runParallel({ steps }: ParallelPlan, task: Task): Promise<unknown[]> {
  const branches = steps.map(() => task.conversation.branch());
  try {
    await together(task, steps.length, Infinity, (index) => runStep(steps[index] as Plan, task, branches[index]));
  } finally {
    // Also after a failure, so that the history shows the tools that did run.
    task.conversation.merge(branches, task.path);
  }
  return branches.map((branch) => branch.output);
}
