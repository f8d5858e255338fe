import { randomUUID } from "node:crypto";
import type { RunContext } from "@thenajs/core";
import { isPlainObject } from "./json.js";

export type Scope<Data> = "run" | "global" | ((run: RunContext<Data>) => string);

/** Gives the name under which a run shares entries. Names of different kinds never meet, whatever a tenant is called. */
export function scopeNames<Data>(scope: Scope<Data> | undefined): (run: RunContext<Data>) => string {
  if (typeof scope === "function") return (run) => `named ${checkName(scope(run))}`;
  if (scope === "global") return () => "global";
  if (scope === "run") {
    // Not the runId: callers choose it, and two tenants may choose the same.
    const names = new WeakMap<RunContext<Data>, string>();
    return (run) => {
      if (!names.has(run)) names.set(run, `run ${randomUUID()}`);
      return names.get(run) as string;
    };
  }
  return ({ data }) => {
    if (data == null || (isPlainObject(data) && Reflect.ownKeys(data).length === 0)) return "global";
    throw new TypeError(
      'cache() needs a "scope", as this run has data, which may shape its results. Say who may share them: ' +
        '"run", "global", or a function such as (run) => run.data.tenant.',
    );
  };
}

function checkName(name: unknown): string {
  if (typeof name === "string" && name !== "") return name;
  const got = name === "" ? "an empty string" : `a value of type ${name === null ? "null" : typeof name}`;
  throw new TypeError(
    `cache(): "scope" returned ${got}. Return a string that says who may share, such as a tenant's id.`,
  );
}
