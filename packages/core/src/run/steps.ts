import type { LoopPlan, ParallelPlan, Plan, WorkflowPlan } from "../define/plan.js";
import { StepContext } from "../task/context.js";
import { segmentOf } from "../task/task.js";
import { together } from "../task/together.js";
import { runAgent } from "./agent.js";
import type { RunTask } from "./session.js";

/** Does a step's work as `task`, and gives its output. */
export function perform(plan: Plan, task: RunTask): Promise<unknown> {
  switch (plan.kind) {
    case "agent":
      return runAgent(plan, task);
    case "workflow":
      return runWorkflow(plan, task);
    case "loop":
      return runLoop(plan, task);
    case "parallel":
      return runParallel(plan, task);
    case "step":
      return ask(task, plan.name, plan.run);
  }
}

async function runStep(plan: Plan, parent: RunTask, thread = parent.thread): Promise<unknown> {
  const task = parent.child(plan.kind, plan.name, parent.unique(segmentOf(plan.name)));
  task.thread = thread;
  thread.output = await task.complete(perform(plan, task));
  return thread.output;
}

async function ask(task: RunTask, name: string, fn: (ctx: StepContext) => unknown): Promise<unknown> {
  task.check();
  return task.race(fn(new StepContext(task, name)));
}

async function runWorkflow({ steps, state: State }: WorkflowPlan, task: RunTask): Promise<unknown> {
  if (State) task.shared = task.session.instances.get(State, () => new State());
  for (const step of steps) await runStep(step, task);
  return task.thread.output;
}

async function runLoop({ name, steps, until, maxIterations = 10 }: LoopPlan, task: RunTask): Promise<unknown> {
  const own = { iterations: 0, exhausted: false };
  task.node?.describe(() => ({ ...own }));
  while (!own.exhausted) {
    own.iterations++;
    for (const step of steps) await runStep(step, task);
    if (await ask(task, name, until)) break;
    own.exhausted = own.iterations === maxIterations;
  }
  return task.thread.output;
}

async function runParallel({ steps }: ParallelPlan, task: RunTask): Promise<unknown[]> {
  const branches = steps.map(() => task.thread.branch());
  try {
    await together(task, steps.length, Infinity, (index) => runStep(steps[index] as Plan, task, branches[index]));
  } finally {
    // After a failure too: what the branches did is not forgotten.
    task.thread.merge(branches, task.path);
  }
  return branches.map((branch) => branch.output);
}
