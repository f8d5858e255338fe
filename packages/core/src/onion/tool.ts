import type { Tool } from "../define/tool.js";
import { deepCopy } from "../model/json.js";
import type { ToolOutput } from "../model/message.js";
import { checkValue, is } from "../model/options.js";
import { type Checked, describeIssues } from "../model/schema.js";
import { outlineAttachment } from "../observe/observation.js";
import { snapshot } from "../observe/snapshot.js";
import { ReadOnlyContext } from "../task/context.js";
import { type Centre, compose, type Handler, type Layer } from "./call.js";
import { count } from "./count.js";
import type { ToolMiddleware } from "./invocation.js";
import { type Middleware, pluginLayer } from "./plugin-layer.js";
import { timed, type Watch } from "./timed.js";
import type { ToolCall } from "./tool-call.js";
import { acceptOutput, errorPolicy, hasContent, outputOf, withinLimit } from "./tool-output.js";

type ToolLayer = Layer<ToolCall, ToolOutput>;
export type ToolOnion = Handler<ToolCall, ToolOutput>;

export function toolOnion(plugins: readonly { name: string; tool?: ToolMiddleware }[], withLayers: boolean): ToolOnion {
  const layers = plugins.flatMap((plugin) => {
    const { name, tool } = plugin;
    if (!tool) return [];
    const middleware: Middleware<ToolCall, ToolOutput> = (call, next) => tool.call(plugin, call.inv, next);
    return pluginLayer(name, "tool()", withLayers ? timed(name, middleware, watch) : middleware, acceptOutput);
  });
  return compose([record, validate, hooks, ...layers, count("toolCalls", acceptOutput)], execute);
}

const watch: Watch<ToolCall, ToolOutput> = {
  request: ({ inv }) => ({ args: snapshot(inv.args), provider: inv.tool }),
  result: (output) =>
    typeof output === "string"
      ? [output, false, undefined]
      : [output.content, output.isError === true, output.attachments],
};

/** Opens and ends the call's node. Outermost, so that a report omits no call. */
const record: ToolLayer = (inner) => (call) => {
  call.task.node?.describe(() => describe(call));
  return call.complete(inner, keepResult);
};

function keepResult(result: ToolOutput, { trace }: ToolCall): ToolOutput {
  trace.output = result;
  if (result.isError) trace.task.node?.markFailed(result.content, result.error);
  return result;
}

function describe({ inv, trace: { task, asked, input, output, layers } }: ToolCall) {
  return {
    toolCallId: asked.id,
    input: input ?? (inv ? snapshot(inv.args) : asked.arguments),
    output: output?.content,
    isError: output ? output.isError === true : true,
    attachments: output?.attachments?.map(outlineAttachment),
    layers: task.node?.layersOf(layers),
  };
}

const refusal = (content: string) => Promise.resolve({ content, isError: true });

/** Before hooks and plugins, so that a check sees the arguments with their defaults and transforms applied. */
const validate: ToolLayer = (inner) => {
  const proceed = (call: ToolCall, tool: Tool, checked: Checked) =>
    checked.issues
      ? refusal(`The arguments for "${tool.name}" are not valid: ${describeIssues(checked.issues)}`)
      : // A copy, as a schema may give every call the same default.
        inner(call.open({ tool, args: deepCopy(checked.value) as object }));

  return (call) => {
    const { asked, user } = call.trace;
    const tool = user.toolbox.byName.get(asked.name);
    if (!tool) {
      const known = [...user.toolbox.byName.keys()].join(", ") || "none";
      return refusal(`There is no tool named ${JSON.stringify(asked.name.slice(0, 100))}. The tools are: ${known}.`);
    }
    if (typeof asked.arguments === "string") {
      const text = asked.arguments.slice(0, 200);
      return refusal(`The arguments for "${tool.name}" are not a valid JSON object, or were cut off: ${text}`);
    }
    let checked: Checked | Promise<Checked>;
    try {
      checked = tool.schema["~standard"].validate(deepCopy(asked.arguments));
    } catch (error) {
      checked = Promise.reject(error);
    }
    if (!(checked instanceof Promise)) return proceed(call, tool, checked);
    // A transform that throws on what the model wrote is the tool's own throw.
    return checked.then((result) => {
      call.task.check();
      return proceed(call, tool, result);
    }, errorPolicy);
  };
};

const isNewArgs = is.thatHas("{ args }, or undefined", { args: is.object });
const isNewOutput = is.rule("a string, { content, attachments? }, or undefined", hasContent);

/** Outside the plugins, so that no hook can change arguments that a guard has passed. */
const hooks: ToolLayer = (inner) => {
  const withHooks = async (call: ToolCall) => {
    const { inv, task, trace } = call;
    const { name, ctx } = inv;
    const owner = `Agent "${trace.agent.name}"`;

    task.check();
    const change = await trace.user.hooks.beforeTool?.({ name, args: inv.args }, ctx);
    if (change != null) checkValue(owner, change, "beforeTool()", isNewArgs);
    if (change?.args) inv.args = deepCopy(change.args);

    task.check();
    const output = await inner(call);

    task.check();
    const result = {
      name,
      args: inv.args,
      output: output.content,
      isError: output.isError === true,
      data: output.data,
    };
    const replacement = await trace.user.hooks.afterTool?.(result, ctx);
    if (replacement == null) return output;
    if (typeof replacement === "string") return { ...output, content: replacement };
    checkValue(owner, replacement, "afterTool()", isNewOutput);
    return replacement;
  };
  return (call) => {
    const { beforeTool, afterTool } = call.trace.user.hooks;
    return beforeTool || afterTool ? withHooks(call) : inner(call);
  };
};

const execute: Centre<ToolCall, ToolOutput> = {
  start({ task, trace, inv }) {
    if (task.node) trace.input = snapshot(inv.args);
    return inv.tool.execute(inv.args, new ReadOnlyContext(task, ""));
  },
  returned: (value, call) => bounded(outputOf(value, call.inv.tool.name), call),
  threw: (error, call) => bounded(errorPolicy(error), call),
};

const bounded = (output: ToolOutput, { inv, task }: ToolCall) =>
  withinLimit(output, inv.tool.name, task.session.limits.maxToolResultChars);
