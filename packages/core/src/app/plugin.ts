import { checkValue, is, show } from "../checks/options.js";
import type { Awaitable, RunContext, Untyped } from "../define/context.js";
import type { Tool } from "../define/tool.js";
import type { ExecutionEvent } from "../observe/event.js";
import type { ChatMiddleware, ToolMiddleware } from "../onion/invocation.js";
import type { ValidationMiddleware } from "../onion/validation.js";
import type { DeliveryMiddleware } from "../run/inbox.js";
import type { RunMiddleware } from "../run/options.js";

export interface StartingAgent<Data = Untyped> {
  readonly agent: { readonly name: string };
  /** The agent's own tools, and those that earlier plugins have added. */
  readonly tools: readonly Tool[];
  /** Whether the agent is shown the tool calls and results of the agent of that name, as it is those of its team. */
  seesCallsOf(agent: string): boolean;
  /** The names of the tools that its workflow's agents and their sub-agents list. Those from a function are not known. */
  readonly declaredTools: ReadonlySet<string>;
  /** How many nested runs deep the agent is. */
  readonly depth: number;
  readonly run: RunContext<Data>;
}

/** A call of `ctx.addMessage()`. `id` and `path` are those of the `ctx`. */
export interface AddedMessage<Data = Untyped> {
  readonly id: string;
  readonly path: string;
  readonly run: RunContext<Data>;
  readonly text: string;
}

export interface ThenaPlugin<Data = Untyped> {
  name: string;
  /** Runs once, inside `use()`. */
  setup?(this: Untyped): void | Promise<void>;
  /** Observes. Whatever it throws, the run goes on. */
  onEvent?(event: ExecutionEvent): void;
  tool?: ToolMiddleware<Data>;
  chat?: ChatMiddleware<Data>;
  /** Wraps the validation of each tool call, which comes before hooks and `tool`. */
  validateCall?: ValidationMiddleware<Data>;
  /** Sees each text of `ctx.addMessage()`, and may return another to add in its place. */
  rewriteAdded?(added: AddedMessage<Data>): string | undefined;
  /** Wraps the whole run, but not nested runs. */
  run?: RunMiddleware<Data>;
  /** Wraps the delivery of `handle.send()` messages, to store, replay or change them. */
  deliverSent?: DeliveryMiddleware<Data>;
  /** Adds tools to an agent. It is asked each time that an agent starts, in nested runs too. */
  provideTools?(agent: StartingAgent<Data>): Awaitable<readonly Tool[]>;
  /** Runs once, inside `app.dispose()`. */
  dispose?(this: Untyped): void | Promise<void>;
  /** These plugins, where present, must be outside this one. */
  after?: readonly string[];
  /** These plugins, where present, must be inside this one. */
  before?: readonly string[];
  /** It must see every call first. `use()` rejects it after a plugin that intercepts calls and is not `outermost` too. */
  outermost?: boolean;
  /** Asks for `data.layers` on chat and tool events. */
  layers?: boolean;
  /** A plugin may have fields of its own. */
  [field: string]: Untyped;
}

const CAPABILITIES = [
  "setup",
  "onEvent",
  "tool",
  "chat",
  "validateCall",
  "rewriteAdded",
  "run",
  "deliverSent",
  "provideTools",
  "dispose",
];

const isPlugin = is.thatHas("an object with a name", {
  name: is.required(is.text),
  ...Object.fromEntries(CAPABILITIES.map((name) => [name, is.function])),
  after: is.list(is.text),
  before: is.list(is.text),
  outermost: is.boolean,
  layers: is.boolean,
});

const fieldsOf = (plugin: ThenaPlugin): ThenaPlugin => ({ ...plugin, name: plugin.name });

export function checkPluginShape(given: ThenaPlugin): void {
  // `contextWindow()` gives a middleware that is also a plugin.
  const plugin = typeof given === "function" && "chat" in given ? fieldsOf(given) : given;
  if (typeof plugin === "function") {
    throw new TypeError(
      "use() got a function. Call a factory, as in use(cache()), or give a middleware a name: use({ name, chat }).",
    );
  }
  if (plugin instanceof Promise) throw new TypeError(`use() got ${show(plugin)}. Await it, and pass the plugin.`);
  checkValue(typeof plugin?.name === "string" ? `Plugin "${plugin.name}"` : "use()", plugin, "plugin", isPlugin);
  if (!CAPABILITIES.some((name) => plugin[name])) {
    throw new TypeError(`Plugin "${plugin.name}" does nothing. Give it one of: ${CAPABILITIES.join(", ")}.`);
  }
}

const KEYS = new Map(
  [...CAPABILITIES, "after", "before", "outermost", "layers"].map((key) => [key.toLowerCase(), key]),
);

/** Likely mistakes that cannot be errors, because a plugin may have fields of its own, and any name. */
export function* warningsFor(plugin: ThenaPlugin): Generator<string> {
  const owner = `Plugin "${plugin.name}"`;
  const methods = Object.getOwnPropertyNames(Object.getPrototypeOf(plugin) ?? {});
  for (const key of [...Object.keys(plugin), ...methods]) {
    const meant = KEYS.get(key.toLowerCase().replaceAll("_", ""));
    if (meant && !(meant in plugin)) yield `${owner} has "${key}", which Thena ignores. Rename it to "${meant}".`;
  }
  if (Array.isArray(plugin.tools)) {
    yield `${owner} has an array of "tools", which Thena ignores. Return them from provideTools(), or give them to an agent.`;
  }
}

/** Throws if adding `inner` after the installed plugins breaks an `after`, `before` or `outermost`. Plugins are never reordered. */
export function checkOrder(installed: readonly ThenaPlugin[], inner: ThenaPlugin): void {
  const isTooEarly = (other: ThenaPlugin) =>
    inner.outermost && !other.outermost && (other.chat || other.tool || other.validateCall);
  const outer = installed.find(
    (other) => other.after?.includes(inner.name) || inner.before?.includes(other.name) || isTooEarly(other),
  );
  if (!outer) return;
  throw new Error(
    `Plugin "${inner.name}" must come before "${outer.name}". Move its use() above that of "${outer.name}".`,
  );
}
