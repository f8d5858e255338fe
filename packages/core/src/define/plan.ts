import { checkValue, is, show } from "../checks/options.js";
import type { AgentHooks, AgentOptions, NamedAgentOptions } from "./agent.js";
import { RUNS } from "./agent-tool.js";
import type { Context, RunContext } from "./context.js";
import { descriptionOf } from "./definition.js";
import { readPrompt } from "./prompt.js";
import { checkedOptions, isAgent, isHooks } from "./rules.js";
import { type Team, teamOf, transferTool } from "./team.js";
import { type Toolbox, toolbox } from "./tool.js";
import type { BranchOptions, LoopOptions, WorkflowOptions } from "./workflow.js";

export interface AgentPlan extends Omit<AgentOptions<unknown>, "name" | "prompt" | "handoffs"> {
  kind: "agent";
  name: string;
  /** What the user defined. One definition can have several plans, if nested runs use it too. */
  definition: object;
  makeHooks(run: RunContext): AgentHooks;
  prompt: string;
  /** The tools that are known before a run. */
  toolbox: Toolbox;
  /** The target of each transfer tool, by the tool's name. */
  transfers: Map<string, AgentPlan>;
  /** Only an agent that is a step, and has handoffs, has a team. */
  team?: Team;
  /** Every agent that can write to this agent's history: the steps of its workflow, and their handoff targets. */
  workflowAgents: ReadonlyMap<string, AgentPlan>;
}

export interface WorkflowPlan extends WorkflowOptions<Plan[]> {
  kind: "workflow";
  name: string;
}

export interface LoopPlan extends LoopOptions<Plan[]> {
  kind: "loop";
  name: string;
}

export interface ParallelPlan {
  kind: "parallel";
  name: string;
  steps: Plan[];
}

export interface BranchPlan extends BranchOptions<Map<string, Plan>> {
  kind: "branch";
  name: string;
}

interface FunctionPlan {
  kind: "step";
  name: string;
  run(ctx: Context): unknown;
}

/** A definition, checked and ready to run. */
export type Plan = AgentPlan | WorkflowPlan | LoopPlan | ParallelPlan | BranchPlan | FunctionPlan;

const plans = new WeakMap<object, Plan>();

/** The agents of one workflow, by name. */
type Agents = Map<string, AgentPlan>;

const agentsByDefinition = new WeakMap<object, Agents>();
const toolNames = new WeakMap<object, Set<string>>();

/** The names of the tools that these agents list, and those of their sub-agents at any depth. */
export function declaredTools(agents: ReadonlyMap<string, AgentPlan>): ReadonlySet<string> {
  const known = toolNames.get(agents);
  if (known) return known;
  const names = new Set<string>();
  const plansToRead = new Set(agents.values());
  for (const { toolbox } of plansToRead) {
    for (const [name, tool] of toolbox.byName) {
      names.add(name);
      const inner = RUNS in tool ? agentsByDefinition.get(tool[RUNS] as object) : undefined;
      for (const plan of inner?.values() ?? []) plansToRead.add(plan);
    }
  }
  toolNames.set(agents, names);
  return names;
}

/** Checks a whole workflow or agent, once. */
export function planOf(caller: string, definition: object): Plan {
  const known = plans.get(definition);
  if (known) return known;
  if (typeof definition !== "function" || !descriptionOf(definition)) {
    const got = typeof definition === "function" ? `"${definition.name}", which is neither` : show(definition);
    const wanted = "a class made with @Agent({ … }) or @Workflow({ … }), or what agent() or workflow() gives";
    throw new TypeError(`${caller} takes ${wanted}, but got ${got}.`);
  }
  const agents: Agents = new Map();
  const plan = planStep(definition, caller, agents);
  // Stored before the sub-agents are checked, because one of them may lead back to this definition.
  plans.set(definition, plan);
  agentsByDefinition.set(definition, agents);
  try {
    const tools = [...agents.values()].flatMap((agent) => [...agent.toolbox.byName.values()]);
    for (const tool of tools) if (RUNS in tool) planOf("agentTool()", tool[RUNS] as object);
  } catch (error) {
    plans.delete(definition);
    throw error;
  }
  return plan;
}

function planStep(step: unknown, place: string, agents: Agents): Plan {
  const kind = descriptionOf(step)?.kind;
  if (!kind) return planFunction(step, place);
  if (kind === "agent") {
    const plan = planAgent(step as object, place, agents);
    if (plan.transfers.size) plan.team = teamOf(plan);
    return plan;
  }
  const { name, owner, options } = checkedOptions<{ steps: unknown[]; cases: object }>(step, place);
  if (kind === "branch") {
    const cases = Object.entries(options.cases).map(
      ([key, one]) => [key, planStep(one, `${owner}, case "${key}"`, agents)] as const,
    );
    return { ...options, kind, name, cases: new Map(cases) } as unknown as BranchPlan;
  }
  const inner = Array.from(options.steps, (one, index) => planStep(one, `${owner}, step ${index + 1}`, agents));
  return { ...options, kind, name, steps: inner } as Plan;
}

function planFunction(step: unknown, place: string): FunctionPlan {
  if (typeof step !== "function") {
    const steps = "A step is an agent, a workflow, a function, loop(), parallel() or branch().";
    throw new TypeError(`${place} is ${show(step)}. ${steps}`);
  }
  if (/^class\b/.test(Function.prototype.toString.call(step))) {
    throw new TypeError(`${place} is the plain class "${step.name}". Put @Agent({ … }) or @Workflow({ … }) on it.`);
  }
  return { kind: "step", name: step.name || "step", run: step as FunctionPlan["run"] };
}

function planAgent(definition: object, place: string, agents: Agents): AgentPlan {
  const { name, owner, options } = checkedOptions<NamedAgentOptions<unknown>>(definition, place);
  const known = agents.get(name);
  if (known?.definition === definition) return known;
  // Messages in the history record their agent by name, so two agents with one name would read each other's as their own.
  if (known) throw new TypeError(`Two agents in one workflow are named "${name}". Give one another "name".`);

  const { prompt, tools: own = [], handoffs = [], hooks, ...rest } = options;
  const makeHooks = (run: RunContext) => {
    if (typeof hooks !== "function") return hooks ?? new (definition as new () => AgentHooks)();
    const made = hooks(run);
    checkValue(owner, made, "hooks()", isHooks);
    return made;
  };
  const fields = { ...rest, kind: "agent", name, definition, makeHooks, prompt: readPrompt(owner, prompt) } as const;
  const plan: AgentPlan = { ...fields, toolbox: toolbox(owner, []), transfers: new Map(), workflowAgents: agents };
  // Before its targets are planned, because they may hand back to this agent.
  agents.set(name, plan);

  const targets = (typeof handoffs === "function" ? (handoffs as () => unknown)() : handoffs) as object[];
  checkValue(owner, targets, "handoffs", is.list(isAgent));
  if (targets.includes(definition)) throw new TypeError(`${owner} hands off to itself. Take it out of "handoffs".`);
  const transfers = targets.map((one) => {
    const target = planAgent(one, `${owner}, handoffs`, agents);
    const tool = transferTool(target);
    plan.transfers.set(tool.name, target);
    return tool;
  });
  plan.tools = [...own, ...transfers];
  plan.toolbox = toolbox(
    owner,
    plan.tools.filter((one) => typeof one !== "function"),
  );
  return plan;
}
