import fc from "fast-check";
import { z } from "zod";
import { REMOVABLE } from "./plugins.js";

// A program is what the models ask for, and it stays the same. A release is the code and the data around them, which
// may change between a pause and its resume.

export const TOOLS = ["pay", "write", "read", "nest"];
const plain = z.object({ id: z.string() });
/** What a tool's schema can become. Each of them keeps the `id`. */
export const SCHEMAS = {
  plain,
  withDefault: plain.extend({ fast: z.boolean().default(true) }),
  withRandomDefault: plain.extend({ key: z.string().default(() => crypto.randomUUID()) }),
  notJson: plain.transform((args) => ({ ...args, since: new Date(0), sum: 1n })),
  async: plain.refine(async () => true),
  tooStrict: plain.extend({ account: z.string() }),
};
const TOPICS = ["a", "b", "c"];

const scriptOf = (tools) =>
  fc.array(fc.array(fc.constantFrom("pay", ...tools), { minLength: 1, maxLength: 2 }), { maxLength: 2 });
const script = scriptOf(TOOLS);

/** A "fanOut" is a function step that makes one nested run for each topic. A script lists the calls of each round. */
const step = fc.oneof(
  fc.record({ kind: fc.constant("agent"), script }),
  fc.record({ kind: fc.constant("fanOut"), script, atOnce: fc.boolean(), keyed: fc.boolean() }),
  fc.record({ kind: fc.constant("parallel"), scripts: fc.tuple(script, script) }),
);

export const program = fc.record({
  steps: fc.array(step, { minLength: 1, maxLength: 2 }),
  nestedScript: scriptOf(["write", "read"]),
  /** `check()` goes into a reentrant tool, and not into an idempotent one. */
  nesting: fc.constantFrom("reentrant", "reentrant", "idempotent"),
});

export const FIRST_RELEASE = {
  ask: ["pay"],
  deny: [],
  data: { role: "intern" },
  topics: ["a", "b"],
  /** How many turns of the event loop each nested run of a fan-out waits before it starts. */
  delays: [],
  tools: TOOLS,
  /** The name of a schema for each tool that has not the plain one. */
  schemas: {},
  plugins: ["guard"],
};

/** The values that each field of a release can change to. To fuzz another feature, add a field here and above. */
const FIELDS = {
  ask: fc.subarray(["pay", "write", "nest"]),
  deny: fc.subarray(["pay", "write"], { maxLength: 1 }),
  data: fc.constantFrom({ role: "intern" }, { role: "boss" }, undefined),
  topics: fc.shuffledSubarray(TOPICS),
  delays: fc.array(fc.nat(3), { maxLength: TOPICS.length }),
  tools: fc.subarray(TOOLS, { minLength: TOOLS.length - 2 }),
  schemas: fc.dictionary(fc.constantFrom("pay", ...TOOLS), fc.constantFrom(...Object.keys(SCHEMAS)), { minKeys: 1 }),
  plugins: fc.subarray(REMOVABLE),
};
export const FIELD_NAMES = Object.keys(FIELDS);

/** A change is a list of edits, each of which sets one field. */
const edit = fc.oneof(...Object.entries(FIELDS).map(([name, values]) => values.map((value) => ({ [name]: value }))));
export const change = fc.array(edit, { maxLength: 2 });
export const changed = (release, edits = []) => Object.assign({ ...release }, ...edits);

export const firstRelease = fc
  .tuple(change, fc.subarray(REMOVABLE))
  .map(([edits, plugins]) => changed({ ...FIRST_RELEASE, plugins: [...new Set(["guard", ...plugins])] }, edits));
