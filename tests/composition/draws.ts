import fc from "fast-check";
import { PLUGINS } from "./plugins.js";

const call = fc.record({
  name: fc.constantFrom(
    "read",
    "read",
    "write",
    "secret",
    "pay",
    "pay",
    "mail",
    "nest",
    "missing",
    "search_tools",
    "remember",
    "load_skill",
  ),
  n: fc.nat(3),
  // Few ids, so that they collide.
  id: fc.constantFrom("", "a", "b"),
});

/** The tool calls of each round, before the answer. */
const script = fc.array(fc.array(call, { minLength: 1, maxLength: 4 }), { maxLength: 3 });

const { step } = fc.letrec((tie) => {
  const steps = fc.array(tie("step"), { minLength: 1, maxLength: 3 });
  return {
    step: fc.oneof(
      { maxDepth: 2 },
      { weight: 3, arbitrary: fc.record({ kind: fc.constant("agent"), script, serial: fc.boolean() }) },
      { weight: 2, arbitrary: fc.record({ kind: fc.constantFrom("parallel", "loop", "workflow", "nested"), steps }) },
    ),
  };
});

const often = (rare: string[]) => fc.oneof({ weight: 5, arbitrary: fc.constant("") }, fc.constantFrom(...rare));
const events = (rare: string[]) =>
  fc.array(fc.record({ fault: often(rare), ticks: fc.nat(3) }), { maxLength: 30, size: "max" });
const sometimes = (most: number) => fc.oneof(fc.nat(most), { weight: 4, arbitrary: fc.constant(undefined) });

export const scenario = fc.record({
  plugins: fc.shuffledSubarray(Object.keys(PLUGINS)),
  durable: fc.boolean(),
  /** Whether the calls of a round go into one script, if codeMode is among the plugins. Its thread is slow to start. */
  writesScripts: often(["yes"]),
  steps: fc.array(step, { minLength: 1, maxLength: 3 }),
  nestedScript: fc.array(
    fc.array(
      call.filter(({ name }) => name !== "nest"),
      { minLength: 1, maxLength: 2 },
    ),
    { maxLength: 4 },
  ),
  /** What happens to the n-th model call and the n-th tool run. */
  chats: events(["busy", "busy", "busy", "refused", "midStream", "hang"]),
  tools: events(["busy", "busy", "throws", "throws", "hang", "fatal"]),
  budget: fc.record({ maxChatCalls: sometimes(12), maxToolCalls: sometimes(8) }),
  quotaTokens: sometimes(40).map((tokens) => (tokens === undefined ? undefined : tokens + 1)),
  abortAtEvent: sometimes(50),
  streamed: fc.boolean(),
  concurrency: fc.integer({ min: 1, max: 3 }),
});
