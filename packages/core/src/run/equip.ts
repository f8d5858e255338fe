import type { AgentHooks } from "../define/agent.js";
import type { AgentPlan } from "../define/plan.js";
import { type Tool, toolbox } from "../define/tool.js";
import { checkValue, is } from "../model/options.js";
import { isProvider, type Provider } from "../model/provider.js";
import type { ToolUser } from "../onion/tool-call.js";
import { StepContext } from "../task/context.js";
import type { RunTask, Runtime } from "./session.js";

/** An agent with all that it needs in this run. */
export interface Equipped extends ToolUser {
  readonly plan: AgentPlan;
  readonly provider: Provider;
  readonly prompt: string;
}

export async function equip(plan: AgentPlan, task: RunTask): Promise<Equipped> {
  const { runtime, instances } = task.session;
  task.check();
  const hooks: AgentHooks = instances.get(plan.Class, () => new plan.Class());
  const dependsOnRun = typeof plan.provider === "function" || plan.toolbox.specs.length !== plan.tools?.length;
  const { provider, toolbox } = dependsOnRun
    ? await task.race(runtime.asked.get(plan.Class, () => askFor(plan, runtime)))
    : { provider: plan.provider as Provider, toolbox: plan.toolbox };

  let { prompt } = plan;
  if (hooks.beforePrompt) {
    task.check();
    prompt = (await task.race(hooks.beforePrompt(prompt, new StepContext(task, plan.name)))) ?? prompt;
    checkValue(`Agent "${plan.name}"`, prompt, "beforePrompt()", is.string);
  }
  return { plan, agent: Object.freeze({ name: plan.name }), hooks, provider, toolbox, prompt };
}

async function askFor({ name, provider: given, tools: sources = [] }: AgentPlan, { context }: Runtime) {
  const provider = typeof given === "function" ? await given(context) : given;
  checkValue(`Agent "${name}"`, provider, "provider()", isProvider);
  const lists = await Promise.all(sources.map(async (one) => (typeof one === "function" ? one(context) : [one])));
  for (const list of lists) checkValue(`Agent "${name}"`, list, "tools()", is.list(is.anything));
  return { provider, toolbox: toolbox(name, lists.flat() as Tool[]) };
}
