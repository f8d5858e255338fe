import type { AgentHooks } from "../define/agent.js";
import type { Toolbox } from "../define/tool.js";
import { deepCopy } from "../model/json.js";
import type { ToolCall as Asked, ToolOutput } from "../model/message.js";
import { is } from "../model/options.js";
import type { Task } from "../task/task.js";
import { badField, Call, Invocation, isSignal, Trace } from "./call.js";
import type { ToolChanges, ToolInvocation } from "./invocation.js";

type ToolFields = Required<Omit<ToolChanges, "signal">>;

export interface ToolUser {
  readonly agent: { readonly name: string };
  readonly toolbox: Toolbox;
  readonly hooks: AgentHooks;
}

export class ToolTrace extends Trace {
  /** For observers: the arguments as they were when the tool started. */
  input: unknown;
  /** The result, once it has left the onion. */
  output: ToolOutput | undefined;

  constructor(
    task: Task,
    readonly user: ToolUser,
    readonly asked: Asked,
  ) {
    super(task, user.agent);
  }
}

class ToolInv extends Invocation<ToolOutput> implements ToolInvocation {
  readonly name: string;
  readonly toolCallId: string;
  args: ToolFields["args"];
  tool: ToolFields["tool"];

  constructor(call: ToolCall, { args, tool }: ToolFields) {
    super(call);
    this.name = call.trace.asked.name;
    this.toolCallId = call.trace.asked.id;
    this.args = args;
    this.tool = tool;
  }
}

const CHANGEABLE = { args: is.object, tool: is.thatHas("a tool", { execute: is.function }), signal: isSignal };

export class ToolCall extends Call<ToolInvocation, ToolOutput, ToolTrace> {
  /** There is none until the arguments are validated. */
  inv!: ToolInvocation;

  open(fields: ToolFields): this {
    this.inv = new ToolInv(this, fields);
    return this;
  }

  protected get changeable() {
    return CHANGEABLE;
  }

  checkFields(plugin: string): void {
    const { args, tool } = this.inv;
    if (args === undefined || args instanceof Promise) throw badField(plugin, "args", args, "an object");
    if (typeof tool?.execute !== "function") throw badField(plugin, "tool", tool, "a tool");
  }

  protected copy(task: Task, { args = this.inv.args, tool = this.inv.tool }: ToolChanges): this {
    return new ToolCall(this.trace, task).open({ args: deepCopy(args), tool }) as this;
  }
}
