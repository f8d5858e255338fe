import { RunInterrupt } from "../model/errors.js";
import { type AnyCall, Call, handled, type Layer } from "./call.js";

export type Middleware<C extends AnyCall, Result> = (call: C, next: (copy?: C) => Promise<Result>) => unknown;

/** Gives the result in its proper form, or throws an error that names the plugin. */
export type Accept<Result> = (value: unknown, plugin: string, source: string) => Result;

export const calledTwice = (plugin: string, cure: string) =>
  new Error(`next() was called more than once in the same middleware (plugin "${plugin}"). ${cure}`);

/** Puts a plugin's middleware in an onion, and holds it to the rules of one. */
export function pluginLayer<C extends AnyCall, Result>(
  plugin: string,
  source: string,
  middleware: Middleware<C, Result>,
  accept: Accept<Result>,
): Layer<C, Result> {
  return (inner) => (call) => {
    let called = false;
    const next = (copy?: C): Promise<Result> => {
      try {
        // Only `attempt` has a Call to pass. Anything else comes from the likes of `.then(next)`.
        const target = copy instanceof Call ? copy : call;
        target.plugin = plugin;
        if (target === call) {
          if (called) throw calledTwice(plugin, "To repeat a call, use inv.attempt(next).");
          called = true;
        }
        target.task.check();
        target.checkFields(plugin);
        return inner(target);
      } catch (error) {
        return handled(Promise.reject(error));
      }
    };

    const fail = (error: unknown): never => {
      // Here, so that it sticks even if the next layer out catches it.
      if (error instanceof RunInterrupt) call.task.interrupt(error);
      handled(result);
      throw error;
    };
    const pass = (value: unknown) => {
      try {
        return accept(value, plugin, source);
      } catch (error) {
        return fail(error);
      }
    };

    let returned: unknown;
    try {
      call.plugin = plugin;
      returned = middleware(call, next);
    } catch (error) {
      returned = Promise.reject(error);
    }
    const result = Promise.resolve(returned).then(pass, fail);
    return result;
  };
}
