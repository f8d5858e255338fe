import { checkOptions, is, type Message, type RunContext, type ThenaPlugin, type Untyped } from "@thenajs/core";
import type { Store } from "@thenajs/store";
import { type Fact, Facts } from "./facts.js";
import { newestThatFit } from "./newest.js";
import { notesMessage, withTexts } from "./notes.js";
import { RECALL, toolsFor } from "./tools.js";

/** Whose facts they are. A number is the same key as its digits. */
export type MemoryKey = string | number;

export interface MemoryOptions<Data = Untyped> {
  store: Store;
  /** The user of a run. With `undefined`, `null` or `""`, the run has no memory. */
  key(run: RunContext<Data>): MemoryKey | null | undefined | Promise<MemoryKey | null | undefined>;
  /** The most characters that the facts take in a request. 4,000 by default. */
  maxChars?: number;
}

export interface Memory<Data = Untyped> extends ThenaPlugin<Data> {
  /** All of a user's facts, the oldest first. */
  list(key: MemoryKey): Promise<Fact[]>;
  /** If the user already has a fact with this text, it gives that one. */
  add(key: MemoryKey, text: string): Promise<Fact>;
  /** Gives false if the user has no such fact. */
  remove(key: MemoryKey, id: string): Promise<boolean>;
  /** Removes all of a user's facts. If it fails half way, call it again. */
  erase(key: MemoryKey): Promise<void>;
}

const isFunction = is.required(is.function);
const isStore = is.thatHas("a store from @thenajs/store, such as files()", {
  read: isFunction,
  write: isFunction,
  remove: isFunction,
  list: isFunction,
});
// Any other value could turn into a text that many users share, such as "[object Object]" or "NaN".
const isKey = is.required(
  is.rule("a user's id, as a string that is not empty or a whole number", (key) =>
    typeof key === "string" ? key !== "" : Number.isSafeInteger(key),
  ),
);

const publicFact = ({ id, text, at }: Fact): Fact => ({ id, text, at });

/**
 * Keeps facts about a user across conversations. The model adds and removes them one by one, and sees the newest.
 *
 * @example
 * await app.use(memory({ store: journal.store, key: (run) => run.data.userId }));
 */
export function memory<Data = Untyped>(options: MemoryOptions<Data>): Memory<Data> {
  checkOptions("memory()", options, { store: is.required(isStore), key: isFunction, maxChars: is.positiveCount });
  const { store, maxChars = 4000 } = options;
  const adding = new Map<string, Promise<unknown>>();

  function factsOf(key: MemoryKey, name = "key"): Facts {
    checkOptions("memory()", { [name]: key }, { [name]: isKey });
    return new Facts(store, String(key), adding);
  }

  const memoryOf = oncePer(async (run: RunContext<Data>) => {
    const key = await options.key(run);
    if (key === undefined || key === null || key === "") return undefined;
    const facts = factsOf(key, "key()");
    // Each is read once for a run, so that every request of the run begins like the one before.
    return {
      tools: toolsFor(facts),
      shown: oncePer(async (_run: object) => {
        const newest = await newestThatFit(facts.newestFirst(), maxChars);
        return { count: newest.length, message: notesMessage(newest) };
      }),
      recalled: oncePer((result: Message) => withTexts(result, (id) => facts.get(id))),
    };
  });

  return {
    name: "memory",
    // toolSearch would hide the tools, and a model does not search for a way to remember. pagedResults reads its pages
    // from the history, where the results of `recall` have no texts.
    after: ["toolSearch", "pagedResults"],
    // The facts must be counted, masked, and part of the cache's key.
    before: ["contextWindow", "privacy", "cache"],

    provideTools: async ({ depth, run }) => (depth === 0 && (await memoryOf(run))?.tools) || [],

    async chat(inv, next) {
      const user = inv.agent.depth === 0 && (await memoryOf(inv.run));
      if (!user) return next();
      const { count, message } = await user.shown(inv.run);
      const { messages } = inv;
      for (const [at, one] of messages.entries()) if (one.toolName === RECALL) messages[at] = await user.recalled(one);
      messages.splice(
        messages.findIndex(({ role }) => role !== "system"),
        0,
        message,
      );
      inv.meta({ factsShown: count });
      return next();
    },

    async list(key) {
      const all: Fact[] = [];
      for await (const fact of factsOf(key).newestFirst()) all.push(publicFact(fact));
      return all.reverse();
    },
    async add(key, text) {
      checkOptions("memory()", { text }, { text: is.required(is.string) });
      return publicFact(await factsOf(key).add(text));
    },
    async remove(key, id) {
      checkOptions("memory()", { id }, { id: is.required(is.string) });
      return factsOf(key).remove(id);
    },
    erase: async (key) => factsOf(key).erase(),
  };
}

/** Calls `make` once for each object, and keeps the result for as long as that object lives. A failure is not kept. */
function oncePer<Owner extends object, Value>(make: (owner: Owner) => Promise<Value>) {
  const made = new WeakMap<Owner, Promise<Value>>();
  return (owner: Owner): Promise<Value> => {
    let value = made.get(owner);
    if (!value) {
      value = make(owner);
      made.set(owner, value);
      value.catch(() => made.delete(owner));
    }
    return value;
  };
}
