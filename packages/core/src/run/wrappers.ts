import { RunInterrupt } from "../model/errors.js";
import { handled } from "../onion/call.js";
import { calledTwice } from "../onion/plugin-layer.js";
import type { Scope } from "../task/scope.js";
import type { RunInvocation, RunMiddleware } from "./options.js";

export interface Wrapper {
  name: string;
  run?: RunMiddleware;
}

/** Runs `steps` inside the plugins' `run` wrappers, the first outermost. */
export function wrap(wrappers: readonly Wrapper[], inv: RunInvocation, scope: Scope, steps: () => Promise<unknown>) {
  const enter = async (index: number): Promise<unknown> => {
    scope.check();
    const plugin = wrappers[index];
    if (!plugin) return steps();
    let called = false;
    let gaveNothing = false;
    let cause: unknown;
    const next = async () => {
      if (called) throw calledTwice(plugin.name, "To repeat a run, call app.run() again.");
      called = true;
      try {
        const given = await enter(index + 1);
        gaveNothing = given === undefined;
        return given;
      } catch (error) {
        cause = error;
        if (error instanceof RunInterrupt) scope.interrupt(error);
        throw error;
      }
    };
    const output = await plugin.run?.(inv, () => handled(next()));
    if (output !== undefined || !called || gaveNothing) return output;
    const cure = "Await next(), and return what it gave you or throw what it threw.";
    throw new TypeError(`Plugin "${plugin.name}" returned undefined from run(). ${cure}`, { cause });
  };
  return enter(0);
}
