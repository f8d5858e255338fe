import type { ThenaPlugin } from "../app/plugin.js";
import type { ToolOutput } from "../messages/message.js";
import { snapshot } from "../observe/snapshot.js";
import { ReadOnlyContext } from "../task/context.js";
import { compose, type Layer } from "./compose.js";
import { count } from "./layers/count.js";
import { execute, type Target } from "./layers/execute.js";
import { hooks } from "./layers/hooks.js";
import { pluginLayers } from "./layers/plugin.js";
import { queue } from "./layers/queue.js";
import { recordTool } from "./layers/record.js";
import type { Compared } from "./layers/timed.js";
import { validate } from "./layers/validate.js";
import type { ToolAttempt } from "./tool-attempt.js";
import { acceptOutput, errorResultOf, resultOf, withinLimit } from "./tool-output.js";

export type ToolLayer = Layer<ToolAttempt, ToolOutput>;

/** The onion of every tool call. With `timeLayers`, it records `data.layers`. */
export function toolOnion(installed: readonly ThenaPlugin[], timeLayers: boolean) {
  const plugins = pluginLayers(installed, "tool", acceptOutput, timeLayers && compared);
  return compose(
    [recordTool, validate(installed), hooks, ...plugins, queue, count("toolCalls", acceptOutput)],
    runTool,
  );
}

const compared: Compared<ToolAttempt, ToolOutput> = {
  request: ({ inv }) => ({ args: snapshot(inv.args), tool: inv.tool }),
  result: (output) =>
    typeof output === "string"
      ? [output, false, undefined]
      : [output.content, output.isError === true, output.attachments],
};

const runTool = (attempt: ToolAttempt) => execute(attempt, toolTarget);

const toolTarget: Target<ToolAttempt, ToolOutput> = {
  describe: ({ inv }) => ({ name: inv.tool.name }),
  errorIn: ({ isError, content }) => (isError ? content : undefined),
  start({ call, task, inv }) {
    if (task.span) call.input = snapshot(inv.args);
    return inv.tool.execute(inv.args, new ReadOnlyContext(task));
  },
  returned: (attempt, value) => limited(attempt, resultOf(value, attempt.inv.tool.name)),
  threw: (attempt, error) => limited(attempt, errorResultOf(error)),
};

const limited = ({ task, inv }: ToolAttempt, output: ToolOutput) =>
  withinLimit(output, inv.tool.name, task.frame.run.app.limits.maxToolResultChars);
