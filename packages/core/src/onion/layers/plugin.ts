import type { ThenaPlugin } from "../../app/plugin.js";
import { RunInterrupt, withCode } from "../../messages/errors.js";
import { handled } from "../../stopping/handled.js";
import { Attempt } from "../attempt.js";
import type { Layer } from "../compose.js";
import { type Compared, timed } from "./timed.js";

/** A plugin's `chat` or `tool` method. `inv.attempt()` passes `next` the new attempt; a plugin passes nothing. */
export type Middleware<A, Result> = (attempt: A, next: (another?: A) => Promise<Result>) => unknown;

/** Returns what a plugin returned as a proper result, or throws an error that names the plugin and its method. */
export type Accept<Result> = (value: unknown, plugin: string, method: string) => Result;
type AcceptOf<A, Result> = (value: unknown, plugin: string, method: string, attempt: A) => Result;

export const calledTwice = (plugin: string, cure: string) =>
  withCode(
    "next_called_twice",
    new Error(`next() was called more than once in the same middleware (plugin "${plugin}"). ${cure}`),
  );

/** One layer for each plugin that has `method`. With `compared`, the layers are timed for `data.layers`. */
export function pluginLayers<A extends Attempt, Result>(
  installed: readonly ThenaPlugin[],
  method: "chat" | "tool",
  accept: AcceptOf<A, Result>,
  compared: Compared<A, Result> | false,
): Layer<A, Result>[] {
  return installed.flatMap((plugin) => {
    const { name, [method]: own } = plugin;
    if (!own) return [];
    const bound = (own as (inv: object, next: unknown) => unknown).bind(plugin);
    const middleware: Middleware<A, Result> = ({ inv }, next) => bound(inv, next);
    return pluginLayer(name, `${method}()`, compared ? timed(name, middleware, compared) : middleware, accept);
  });
}

/** Enforces the rules of a middleware: one `next()`, usable fields in `inv`, and a proper result. */
function pluginLayer<A extends Attempt, Result>(
  plugin: string,
  method: string,
  middleware: Middleware<A, Result>,
  accept: AcceptOf<A, Result>,
): Layer<A, Result> {
  return (inner) => (attempt) => {
    let called = false;
    const next = (another?: A): Promise<Result> => {
      try {
        // An argument that is no Attempt is an accident of code such as `promise.then(next)`.
        const going = another instanceof Attempt ? another : attempt;
        going.plugin = plugin;
        if (going === attempt) {
          if (called) throw calledTwice(plugin, "To repeat a call, use inv.attempt(next).");
          called = true;
        }
        going.task.throwIfStopped();
        going.checkFields(plugin);
        return going.goInto(inner);
      } catch (error) {
        return handled(Promise.reject(error));
      }
    };

    const fail = (error: unknown): never => {
      // Interrupt the task now, so that the run stops even if the next layer out catches the error.
      if (error instanceof RunInterrupt) attempt.task.interrupt(error);
      // The next layer out may have called `next()` without awaiting it.
      handled(result);
      throw error;
    };
    const pass = (value: unknown) => {
      try {
        return accept(value, plugin, method, attempt);
      } catch (error) {
        return fail(error);
      }
    };

    let returned: unknown;
    try {
      attempt.plugin = plugin;
      returned = middleware(attempt, next);
    } catch (error) {
      returned = Promise.reject(error);
    }
    const result = Promise.resolve(returned).then(pass, fail);
    return result;
  };
}
