import type { ThenaPlugin } from "../app/plugin.js";
import { checkOptions, checkValue, is } from "../checks/options.js";
import { hasCode } from "../messages/errors.js";
import { handlesLeftBy } from "./open-handles.js";
import { ABORTED, MARK, type PluginRule, type Report, RULES, tryAbort, tryPlainRun, trySeveralRuns } from "./trials.js";

export type { PluginRule };

type Factory = () => ThenaPlugin | Promise<ThenaPlugin>;

/**
 * Puts a plugin through real runs, and rejects with each rule that it breaks. `factory` is called for each trial.
 *
 * @example
 * test("it keeps the rules", () => checkPlugin(() => myPlugin()));
 */
export async function checkPlugin(factory: Factory, options: { data?: unknown; ignore?: PluginRule[] } = {}) {
  checkValue("checkPlugin()", factory, "factory", is.function);
  checkOptions("checkPlugin()", options, { data: is.anything, ignore: is.list(is.oneOf(...RULES)) });
  const problems = new Map<PluginRule, string>();
  const report: Report = (rule, problem) => void (problems.has(rule) || problems.set(rule, problem));

  const left = await handlesLeftBy(async () => {
    for (const trial of [tryPlainRun, tryAbort("chat"), tryAbort("tool"), trySeveralRuns]) {
      await trial({ plugin: watched(await factory(), report), data: options.data, report });
    }
  });
  if (left.length) report("handles", `It left open after dispose(): ${left.join(", ")}. Close what you open.`);

  // Breaking one of these rules usually breaks others as well. Report only the cause.
  if (problems.has("next") || problems.has("result"))
    for (const rule of ["run", "errors"] as const) problems.delete(rule);
  for (const rule of options.ignore ?? []) problems.delete(rule);
  if (problems.size === 0) return;
  const lines = Array.from(problems, ([rule, problem]) => `- ${rule}: ${problem}`);
  throw Object.assign(new Error(`The plugin breaks these rules:\n${lines.join("\n")}`), {
    rules: [...problems.keys()],
  });
}

/** Wraps the plugin, to report a middleware that calls `next()` twice, or drops its result or an abort. */
function watched(plugin: ThenaPlugin, report: Report): ThenaPlugin {
  const copy: ThenaPlugin = { name: plugin.name, after: plugin.after, before: plugin.before, layers: plugin.layers };
  for (const key of ["setup", "onEvent", "validateCall", "rewriteAdded", "deliverSent", "provideTools", "dispose"])
    copy[key] = plugin[key]?.bind(plugin);
  for (const key of ["chat", "tool", "run"] as string[]) {
    if (!plugin[key]) continue;
    copy[key] = async (inv: unknown, next: (attempt: unknown) => Promise<unknown>) => {
      let given: unknown;
      let unsettled = 0;
      let aborted = false;
      const result = await plugin[key](inv, (attempt: unknown) => {
        const inner = next(attempt);
        unsettled++;
        const failed = (error: unknown) => {
          aborted ||= error === ABORTED;
          if (!hasCode(error, "next_called_twice")) return;
          report("next", `${key}() calls next() twice. To repeat a call, use inv.attempt(next).`);
        };
        inner.then((value) => (given = value), failed).finally(() => unsettled--);
        return inner;
      });
      const dropped = given === undefined ? unsettled > 0 : marked(given) && !marked(result);
      if (dropped) report("result", `${key}() calls next(), but has dropped its result. Return what next() gave you.`);
      if (aborted) report("errors", `${key}() catches an abort, and returns. Rethrow it if the signal is aborted.`);
      return result;
    };
  }
  return copy;
}

const marked = (value: unknown) =>
  JSON.stringify(value ?? "")
    .toLowerCase()
    .includes(MARK);
