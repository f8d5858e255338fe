import { checkValue, is } from "../checks/options.js";
import type { ToolSpec } from "../messages/provider.js";
import { isSchema, jsonSchemaOf, type Schema } from "../messages/schema.js";
import type { ToolContext, Untyped } from "./context.js";

export interface ToolAnnotations {
  readOnly?: boolean;
  idempotent?: boolean;
  destructive?: boolean;
  /** All of its effects are nested calls, so a resume may enter it again and replay them. */
  reentrant?: boolean;
}

export interface Tool<Args = Untyped, Data = Untyped> {
  name: string;
  description: string;
  schema: Schema<Args>;
  annotations?: ToolAnnotations;
  /** Tells apart tools that look alike but reach different services or accounts. It is part of cache keys. */
  fingerprint?: string;
  /** `false` says that its result does not follow from its arguments, so that no cache may keep it. */
  cacheable?: boolean;
  /** When it succeeds, its `content` is the agent's answer, with no further model call. */
  final?: boolean;
  /** `contextWindow` and `pagedResults` keep its newest result for each set of arguments whole, for as long as it can fit. */
  pinned?: boolean;
  /** Returns a string, a `ToolOutput`, or any other value, which is sent as JSON. */
  execute(args: Args, ctx: ToolContext<Data>): unknown;
}

/**
 * Describes a tool, and infers its `args` from its schema.
 *
 * @example
 * tool({ name: "add", description: "Adds one.", schema: z.object({ n: z.number() }), execute: ({ n }) => n + 1 });
 */
export function tool<Args, Data = Untyped>(definition: Tool<Args, Data>): Tool<Args, Data> {
  return definition;
}

/** Makes a legal tool name of any text. A letter outside ASCII becomes its code, so that two such names still differ. */
export function toToolName(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/(?<=\w)\p{M}+/gu, "")
    .replace(/\P{ASCII}/gu, (letter) => (letter.codePointAt(0) as number).toString(36))
    .replace(/[^\w-]/g, "_")
    .slice(0, 64);
}

const isTool = is.thatHas("a tool ({ name, description, schema, execute })", {
  // The names that both OpenAI and Anthropic accept.
  name: is.required(
    is.rule('1 to 64 letters, digits, "_" or "-"', (name) => typeof name === "string" && /^[\w-]{1,64}$/.test(name)),
  ),
  description: is.required(is.string),
  schema: is.required(isSchema),
  annotations: is.shape({
    readOnly: is.boolean,
    idempotent: is.boolean,
    destructive: is.boolean,
    reentrant: is.boolean,
  }),
  final: is.boolean,
  pinned: is.boolean,
  execute: is.required(is.function),
});

/** An agent's tools, checked: by name, and as the model is shown them. */
export interface Toolbox {
  byName: Map<string, Tool>;
  specs: ToolSpec[];
}

/** `holder` names the agent or plugin in error messages. */
export function toolbox(holder: string, tools: readonly Tool[]): Toolbox {
  const byName = new Map<string, Tool>();
  const specs = tools.map((one) => {
    const owner = typeof one?.name === "string" ? `${holder}, tool "${one.name}"` : holder;
    if (Array.isArray(one)) throw new TypeError(`${owner} has an array among its tools. Spread it: tools: [...list].`);
    checkValue(owner, one, "tool", isTool);
    const parameters = jsonSchemaOf(one.schema);
    if ((parameters.type ?? "object") !== "object") {
      throw new TypeError(`${owner}: arguments are always an object. Wrap the schema in one: z.object({ value }).`);
    }
    if (byName.has(one.name)) {
      throw new TypeError(`${holder} has two tools named "${one.name}". Rename one, or give its source a prefix.`);
    }
    byName.set(one.name, one);
    return { name: one.name, description: one.description, parameters, ...(one.pinned && { pinned: true }) };
  });
  return { byName, specs };
}
