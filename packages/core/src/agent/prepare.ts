import { checkValue, is } from "../checks/options.js";
import type { AgentHooks } from "../define/agent.js";
import type { RunContext } from "../define/context.js";
import { type AgentPlan, declaredTools } from "../define/plan.js";
import type { Team } from "../define/team.js";
import { type Tool, type Toolbox, toolbox } from "../define/tool.js";
import { isProvider, type Provider } from "../messages/provider.js";
import type { CallToModel } from "../onion/call.js";
import { callWithContext } from "../task/context.js";
import { once } from "../task/frame.js";
import type { Task } from "../task/task.js";
import { withPluginTools } from "./plugin-tools.js";
import { AgentView, seesCallsOf } from "./view.js";

/** An agent from its start to its answer, with all that the stages of its loop need. */
export interface RunningAgent {
  readonly plan: AgentPlan;
  readonly task: Task;
  /** `inv.agent`. */
  readonly identity: { readonly name: string; readonly depth: number };
  readonly hooks: AgentHooks;
  readonly provider: Provider;
  readonly toolbox: Toolbox;
  readonly view: AgentView;
  /** False in a nested run and in a branch of `parallel`, which do not get the messages of `handle.send()`. */
  readonly readsInbox: boolean;
  /** How many of its answers were sent back for not fitting the `output` schema. */
  corrections: number;
  /** The model call whose reply the agent is acting on. */
  lastCall: CallToModel | undefined;
}

/** The first stage of the loop: gets the agent's hooks, provider, tools and system prompt for this run. */
export async function prepare(plan: AgentPlan, task: Task, team: Team | undefined): Promise<RunningAgent> {
  const { name, definition } = plan;
  const { run, instances, depth } = task.frame;
  task.throwIfStopped();
  const hooks = once(instances, definition, () => plan.makeHooks(run.context));
  const dependsOnRun = typeof plan.provider === "function" || plan.toolbox.specs.length !== plan.tools?.length;
  const { provider, toolbox: own } = dependsOnRun
    ? await task.race(() => once(run.resolvedOptions, definition, () => resolveOptions(plan, run.context)))
    : { provider: plan.provider as Provider, toolbox: plan.toolbox };
  const identity = Object.freeze({ name, depth });
  const toolbox = run.app.toolProviders.length
    ? await withPluginTools(
        own,
        {
          agent: identity,
          declaredTools: declaredTools(plan.workflowAgents),
          seesCallsOf: (other) => seesCallsOf(plan, team, other),
        },
        task,
      )
    : own;

  let { prompt } = plan;
  if (hooks.beforePrompt) {
    prompt = (await callWithContext(task, name, (ctx) => hooks.beforePrompt?.(prompt, ctx))) ?? prompt;
    checkValue(`Agent "${name}"`, prompt, "beforePrompt()", is.string);
  }
  const view = new AgentView(plan, prompt, task.conversation.state, toolbox, team);
  const readsInbox = task.conversation === run.conversation;
  return { plan, task, identity, hooks, provider, toolbox, view, readsInbox, corrections: 0, lastCall: undefined };
}

/** Calls the `(run) => provider` and `(run) => tools` functions among an agent's options. */
async function resolveOptions({ name, provider: given, tools: sources = [] }: AgentPlan, run: RunContext) {
  const provider = typeof given === "function" ? await given(run) : given;
  checkValue(`Agent "${name}"`, provider, "provider()", isProvider);
  const lists = await Promise.all(sources.map(async (one) => (typeof one === "function" ? one(run) : [one])));
  for (const list of lists) checkValue(`Agent "${name}"`, list, "tools()", is.list(is.anything));
  return { provider, toolbox: toolbox(`Agent "${name}"`, lists.flat() as Tool[]) };
}
