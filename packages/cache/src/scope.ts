import { randomUUID } from "node:crypto";
import type { RunContext } from "@thenajs/core";
import { isPlainObject } from "@thenajs/core/plugin";

export type Scope<Data> = "run" | "global" | ((run: RunContext<Data>) => string);

/**
 * Returns a function that names a run's scope. Runs with the same scope name share entries.
 * Each kind of scope has its own prefix, so a tenant called "global" does not get the global entries.
 */
export function scopeNames<Data>(scope: Scope<Data> | undefined): (run: RunContext<Data>) => string {
  if (typeof scope === "function") return (run) => `named ${checkName(scope(run))}`;
  if (scope === "global") return () => "global";
  if (scope === "run") {
    // A random name, because callers choose the `runId`, and two tenants may choose the same one.
    const names = new WeakMap<RunContext<Data>, string>();
    return (run) => {
      const name = names.get(run) ?? `run ${randomUUID()}`;
      names.set(run, name);
      return name;
    };
  }
  return ({ data, tags }) => {
    if (data == null || (isPlainObject(data) && Reflect.ownKeys(data).length === 0)) return nameOfTags(tags);
    throw new TypeError(
      'cache() needs a "scope", as this run has data, which may shape its results. Say who may share them: ' +
        '"run", "global", or a function such as (run) => run.data.tenant.',
    );
  };
}

/** Tags may name a tenant. The tag `cache` only asks for a new answer, which is to replace the entry of the other tags. */
function nameOfTags({ cache: _, ...tags }: RunContext["tags"] = {}): string {
  const entries = Object.entries(tags).sort(([a], [b]) => (a < b ? -1 : 1));
  return entries.length ? `tagged ${JSON.stringify(entries)}` : "global";
}

function checkName(name: unknown): string {
  if (typeof name === "string" && name !== "") return name;
  const got = name === "" ? "an empty string" : `a value of type ${name === null ? "null" : typeof name}`;
  throw new TypeError(
    `cache(): "scope" returned ${got}. Return a string that says who may share, such as a tenant's id.`,
  );
}
