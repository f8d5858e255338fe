import type { ThenaPlugin } from "../../app/plugin.js";
import { hasRoundedInteger } from "../../checks/big-integers.js";
import { deepCopy } from "../../checks/json.js";
import { checkValue, is } from "../../checks/options.js";
import type { Tool } from "../../define/tool.js";
import { repair } from "../../messages/repair.js";
import { checkOrRepair, describeIssues, type Repaired } from "../../messages/schema.js";
import { metaOf } from "../../task/context.js";
import type { CallToTool } from "../call.js";
import type { ToolLayer } from "../tool.js";
import type { ToolAttempt } from "../tool-attempt.js";
import { errorResultOf, isToolOutput } from "../tool-output.js";
import type { Validation, ValidationInvocation } from "../validation.js";

const refusal = (content: string): Validation => ({ output: { content, isError: true } });
const ROUNDED = "A whole number past 2^53 cannot be kept exactly. If the schema allows, give it as a string.";

const isValidation = is.rule("what next() gave you, { tool, args } or { output: { content } }", (value) => {
  const { output, tool, args } = Object(value);
  return "output" in Object(value) ? isToolOutput(output) : typeof tool?.execute === "function" && args !== undefined;
});

/**
 * Finds the tool that the model named, and checks the arguments against its schema, inside the plugins' `validateCall`.
 * This layer is outside hooks and tool middleware, so that a guard sees the arguments with repairs, defaults and transforms.
 */
export function validate(installed: readonly ThenaPlugin[]): ToolLayer {
  const plugins = installed.filter((plugin) => plugin.validateCall);
  return (inner) => {
    const proceed = (attempt: ToolAttempt, validation: Validation) => {
      if ("output" in validation) return Promise.resolve(validation.output);
      attempt.call.isFinal = validation.tool.final === true;
      // Copied, because a schema may give every call the same default object.
      return inner(attempt.withFields({ tool: validation.tool, args: deepCopy(validation.args) }));
    };

    return (attempt) => {
      const { call } = attempt;
      const validation = plugins.length ? throughPlugins(plugins, call) : check(call, call.toolCall.arguments);
      if (!(validation instanceof Promise)) return proceed(attempt, validation);
      return validation.then((settled) => {
        attempt.task.throwIfStopped();
        return proceed(attempt, settled);
      });
    };
  };
}

function throughPlugins(plugins: ThenaPlugin[], call: CallToTool): Promise<Validation> {
  const enter = async (index: number, written: unknown): Promise<Validation> => {
    const plugin = plugins[index];
    if (!plugin) return check(call, written);
    const given = await plugin.validateCall?.(invocationOf(call, written), (args = written) => enter(index + 1, args));
    checkValue(`Plugin "${plugin.name}"`, given, "validateCall()", isValidation);
    return given as Validation;
  };
  return enter(0, call.toolCall.arguments);
}

function invocationOf(call: CallToTool, written: unknown): ValidationInvocation {
  const { task, agent, toolCall } = call;
  return {
    id: task.id,
    path: task.path,
    agent: agent.identity,
    run: task.frame.run.context,
    name: toolCall.name,
    toolCallId: toolCall.id,
    arguments: written,
    tool: agent.toolbox.byName.get(toolCall.name),
    meta: metaOf(task),
    markReplayed() {
      call.replayed = true;
    },
    get signal() {
      return task.signal;
    },
  };
}

/** Gives a promise only for an async schema, which keeps the usual call quick. */
function check(call: CallToTool, given: unknown): Validation | Promise<Validation> {
  const { toolCall, agent, task } = call;
  const tool = agent.toolbox.byName.get(toolCall.name);
  const isRemoved = !call.caller && agent.lastCall?.removedTools?.includes(toolCall.name);
  if (!tool || isRemoved) return refusal(noSuchTool(call));

  const mayRepair = agent.lastCall?.mayRepair;
  const written = typeof given === "string" && mayRepair ? repair(given, { type: "object" }).value : given;
  if (typeof written === "string") {
    const text = written.slice(0, 200);
    return refusal(`The arguments for "${tool.name}" are not a valid JSON object, or were cut off: ${text}`);
  }
  if (written !== given) task.span?.meta({ repaired: ["(all)"] });
  if (mayRepair && hasRoundedInteger(written)) return refusal(`"${tool.name}" was not run. ${ROUNDED}`);

  // Leaving a property out may mean "all of them", which is not what a model means by `null`.
  const keepsNulls = tool.annotations?.destructive === true;
  let checked: Repaired | Promise<Repaired>;
  try {
    checked = mayRepair
      ? checkOrRepair(tool.schema, written, { keepsNulls })
      : tool.schema["~standard"].validate(deepCopy(written));
  } catch (error) {
    checked = Promise.reject(error);
  }
  if (!(checked instanceof Promise)) return validationOf(call, tool, checked);
  // If a transform in the schema throws, the model gets an error result, as it would if the tool threw.
  return checked.then(
    (result) => validationOf(call, tool, result),
    (error) => ({ output: errorResultOf(error) }),
  );
}

function validationOf({ task }: CallToTool, tool: Tool, checked: Repaired): Validation {
  if (checked.issues)
    return refusal(`The arguments for "${tool.name}" are not valid: ${describeIssues(checked.issues)}`);
  if (checked.repaired) task.span?.meta({ repaired: checked.repaired });
  return { tool, args: checked.value as object };
}

/** It lists only the tools that the model was shown, because a plugin may have hidden the others. */
function noSuchTool({ toolCall, agent }: CallToTool): string {
  const offered = new Set(agent.lastCall?.offeredTools);
  const known = [...agent.toolbox.byName.keys()].filter((name) => offered.has(name)).join(", ") || "none";
  return `There is no tool named ${JSON.stringify(toolCall.name.slice(0, 100))}. The tools are: ${known}.`;
}
