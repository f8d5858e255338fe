import type { AgentPlan } from "../define/plan.js";
import type { Team } from "../define/team.js";
import { segmentOf } from "../messages/path.js";
import type { Task } from "../task/task.js";
import { type Chain, DEFAULT_MAX_ROUNDS, Handoff, runAgent } from "./loop.js";

/** Runs a step that is an agent, and then each agent that the conversation is handed to. */
export function runAgentStep(first: AgentPlan, task: Task): Promise<unknown> {
  const { team, maxRounds = DEFAULT_MAX_ROUNDS } = first;
  const chain = { first, team, roundsLeft: maxRounds };
  return team ? runTeam(chain, team, task) : runAgent(first, task, chain);
}

/** Gives observers the last thing that was said before an agent or a workflow began. The root has its caller's prompt. */
export function noteInput({ span, parent, conversation }: Task, more?: object): void {
  if (!span || !parent?.span || span === parent.span) return;
  const input = conversation.state.history.findLast(({ role, toolCalls }) => role !== "tool" && !toolCalls)?.content;
  span.setEndData(() => ({ input, ...more }));
}

async function runTeam(chain: Chain, team: Team, step: Task): Promise<unknown> {
  const holder = holderOf(chain.first, team, step);
  let result = holder === chain.first ? await runAgent(holder, step, chain) : new Handoff(holder);
  // A holder from an earlier run was handed nothing in this one.
  let from = holder === chain.first ? holder.name : undefined;
  while (result instanceof Handoff) {
    const { to } = result;
    const data = step.span && { handoffFrom: from };
    const task = step.child("agent", to.name, step.uniqueSegment(segmentOf(to.name)), data);
    noteInput(task, data);
    from = to.name;
    // A handoff is no output, so observers are not given it.
    const ending = runAgent(to, task, chain).then((output) => {
      result = output;
      return output instanceof Handoff ? undefined : output;
    });
    await task.complete(ending);
  }
  return result;
}

/** The agent that a step starts with. On its first entry in a run, that is the target of the team's last handoff. */
function holderOf(first: AgentPlan, team: Team, { frame, conversation }: Task): AgentPlan {
  if (frame.instances.has(team)) return first;
  frame.instances.set(team, true);
  let holder = first.name;
  // Two steps can share agents. This is the target of another step's last handoff, whose own handoffs are not ours.
  let holderElsewhere: string | undefined;
  for (const { agent = "", handoff } of conversation.state.history) {
    if (handoff === undefined) continue;
    const isOurs = agent === first.name || agent === holder || (team.has(agent) && agent !== holderElsewhere);
    if (isOurs) holder = handoff;
    else holderElsewhere = handoff;
  }
  return team.get(holder) ?? first;
}
