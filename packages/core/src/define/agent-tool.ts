import { isPlainObject } from "../checks/json.js";
import { checkOptions, is, show } from "../checks/options.js";
import { endsRun, messageOf } from "../messages/errors.js";
import { simpleSchema } from "../messages/schema.js";
import { type Budget, isBudget } from "./context.js";
import { type Definition, descriptionOf } from "./definition.js";
import { type Tool, toToolName } from "./tool.js";

export interface AgentToolOptions {
  /** Defaults to the definition's name. */
  name?: string;
  /** Defaults to the agent's `description`. */
  description?: string;
  /** For each call. What the call spends also counts toward the run's budget. */
  budget?: Budget;
}

const takesTask = simpleSchema<{ task: string }>(
  {
    type: "object",
    properties: {
      task: { type: "string", description: "The whole task. Nothing else of this conversation is passed on." },
    },
    required: ["task"],
  },
  ({ task }) => (is.text.test(task) ? undefined : `task: must be ${is.text.expected}`),
);

const CUT_BY: Record<string, string> = { length: "the token limit", content_filter: "a content filter" };

/** The key under which a tool holds the definition that it runs, so that `Thena.create` can check that too. */
export const RUNS = Symbol.for("thena.runs");

/**
 * Makes an agent or a workflow a sub-agent: a tool that does a task in a nested run, and reports back.
 *
 * @example
 * const lead = agent({ name: "Lead", provider, prompt, tools: [agentTool(researcher, { budget: { maxChatCalls: 5 } })] });
 */
export function agentTool(definition: Definition, options: AgentToolOptions = {}): Tool<{ task: string }> {
  const described = typeof definition === "function" && descriptionOf(definition);
  if (!described) throw new TypeError(`agentTool() takes an agent or a workflow, but got ${show(definition)}.`);
  checkOptions("agentTool()", options, { name: is.text, description: is.string, budget: isBudget });
  const { name = described.name, description }: AgentToolOptions = Object(described.options);

  const tool: Tool<{ task: string }> = {
    name: options.name ?? toToolName(name),
    description: options.description ?? description ?? `Gives a task to ${name}, and returns its answer.`,
    schema: takesTask,
    annotations: { reentrant: true },
    async execute({ task }, ctx) {
      try {
        let cutBy: string | undefined;
        const onFinish = (reason = "stop") => {
          cutBy = CUT_BY[reason];
        };
        const output = await ctx.runWorkflow(definition, { prompt: task, budget: options.budget, onFinish });
        if (cutBy && typeof output === "string")
          return `${output}\n\n[This answer is not complete: ${cutBy} cut it off.]`;
        // Wrapped, so that an output such as `{ content, isError }` is sent as JSON and not taken for a `ToolOutput`.
        return isPlainObject(output) ? { toJSON: () => output } : output;
      } catch (cause) {
        if (endsRun(cause)) throw cause;
        // A new error is never `retryable`. Retrying the whole sub-agent would repeat its effects.
        throw new Error(`${name} did not finish, and may have done part of the task: ${messageOf(cause)}`, { cause });
      }
    },
  };
  return Object.assign(tool, { [RUNS]: definition });
}
