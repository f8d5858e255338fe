import { deepCopy } from "../checks/json.js";
import { is } from "../checks/options.js";
import type { ToolOutput } from "../messages/message.js";
import { ReadOnlyContext } from "../task/context.js";
import type { Task } from "../task/task.js";
import { Attempt, badField, Inv, isSignal } from "./attempt.js";
import type { CallToTool } from "./call.js";
import type { ToolChanges, ToolInvocation } from "./invocation.js";

type ToolFields = Required<Omit<ToolChanges, "signal">>;

const CHANGE_RULES = { args: is.object, tool: is.thatHas("a tool", { execute: is.function }), signal: isSignal };

export class ToolAttempt extends Attempt<CallToTool> {
  /** Missing until the `validate` layer has found the tool, checked the arguments and called `withFields`. */
  inv!: ToolInvocation;

  withFields(fields: ToolFields): this {
    this.inv = new ToolInv(this, fields);
    return this;
  }

  protected get changeRules() {
    return CHANGE_RULES;
  }

  protected copy(task: Task, { args = this.inv.args, tool = this.inv.tool }: ToolChanges): this {
    return new ToolAttempt(this.call, task).withFields({ args: deepCopy(args), tool }) as this;
  }

  checkFields(plugin: string): void {
    const { args, tool } = this.inv;
    if (args === undefined || args instanceof Promise) throw badField(plugin, "args", args, "an object");
    if (typeof tool?.execute !== "function") throw badField(plugin, "tool", tool, "a tool");
  }
}

class ToolInv extends Inv<ToolOutput> implements ToolInvocation {
  readonly name: string;
  readonly toolCallId: string;
  args: ToolFields["args"];
  tool: ToolFields["tool"];
  readonly #call: CallToTool;

  constructor(attempt: ToolAttempt, { args, tool }: ToolFields) {
    super(attempt);
    this.name = attempt.call.toolCall.name;
    this.toolCallId = attempt.call.toolCall.id;
    this.args = args;
    this.tool = tool;
    this.#call = attempt.call;
  }

  get isResultFinal() {
    return !this.#call.agent.hooks.afterTool;
  }

  get reentered() {
    return this.#call.reentered && !this.#call.started;
  }

  get callTool() {
    return new ReadOnlyContext(this.#call.task).callTool;
  }

  get markReentered() {
    return () => {
      this.#call.reentered = true;
    };
  }
}
