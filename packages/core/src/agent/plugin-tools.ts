import type { StartingAgent } from "../app/plugin.js";
import { checkValue, is } from "../checks/options.js";
import { type Toolbox, toolbox } from "../define/tool.js";
import type { Task } from "../task/task.js";

/** Asks each plugin's `provideTools`, in the order of `use()`, and adds the tools to a copy of the agent's own. */
export async function withPluginTools(
  own: Toolbox,
  who: Pick<StartingAgent, "agent" | "seesCallsOf" | "declaredTools">,
  task: Task,
): Promise<Toolbox> {
  const { depth, run } = task.frame;
  const all = { byName: new Map(own.byName), specs: own.specs.slice() };
  const owners = new Map<string, string>();
  for (const plugin of run.app.toolProviders) {
    const owner = `Plugin "${plugin.name}"`;
    const starting = { ...who, tools: [...all.byName.values()], depth, run: run.context };
    const given = await task.race(() => plugin.provideTools?.(starting));
    checkValue(owner, given, "provideTools()", is.list(is.anything));
    const added = toolbox(owner, given ?? []);
    for (const [name, tool] of added.byName) {
      if (all.byName.has(name)) {
        const other = owners.get(name) ?? `Agent "${who.agent.name}"`;
        throw new TypeError(`${other} and plugin "${plugin.name}" both have a tool named "${name}". Rename one.`);
      }
      owners.set(name, owner);
      all.byName.set(name, tool);
    }
    all.specs.push(...added.specs);
  }
  return all;
}
