import { isDeepStrictEqual } from "node:util";
import { deepCopy } from "../model/json.js";
import type { LayerRecord } from "../observe/event.js";
import { LayerTimer } from "../observe/layer-timer.js";
import { type AnyCall, Call, type Check, handled } from "./call.js";
import type { Middleware } from "./plugin-layer.js";

export type Parts = Partial<Record<LayerRecord["changed"][number], unknown>>;

export interface Watch<C, Result> {
  /** The parts of a request, copied deeply enough that a change in place will show. */
  request(call: C): Parts;
  /** The part of a result that matters to the run. */
  result(result: Result | string): unknown;
}

/** Compares arrays item by item first, as nearly every message is the same object. */
function same(a: unknown, b: unknown): boolean {
  if (!Array.isArray(a) || !Array.isArray(b)) return isDeepStrictEqual(a, b);
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i] && !isDeepStrictEqual(a[i], b[i])) return false;
  return a.length === b.length;
}

/** The same middleware, with its time and its changes recorded for `data.layers`. */
export function timed<C extends AnyCall, Result>(
  plugin: string,
  middleware: Middleware<C, Result>,
  watch: Watch<C, Result>,
): Middleware<C, Result> {
  return async (call, next) => {
    call.trace.layers ??= new Map();
    const timer = call.trace.layers.get(middleware) ?? new LayerTimer(plugin);
    call.trace.layers.set(middleware, timer);
    const before = watch.request(call);
    const outerChecks = call.checks.length;
    const given: unknown[] = [];

    const timedCheck = ({ run }: Check): Check => ({
      plugin,
      async run(final) {
        const replacement = await timer.during(1, () => run(final));
        if (replacement !== undefined) timer.answer();
        return replacement;
      },
    });
    const timedNext = async (copy?: C) => {
      const target = copy instanceof Call ? copy : call;
      timer.calledNext = true;
      target.checkFields(plugin);
      const result = await timer.during(-1, () => {
        const now = watch.request(target);
        for (const part of Object.keys(now) as (keyof Parts)[]) {
          if (!same(before[part], now[part])) timer.changed.add(part);
        }
        target.checks = target.checks.map((check, index) => (index < outerChecks ? check : timedCheck(check)));
        return next(copy);
      });
      given.push(deepCopy(watch.result(result)));
      return result;
    };

    const result = await timer.during(1, () => middleware(call, (copy) => handled(timedNext(copy))));
    const kept = result == null || given.some((one) => same(one, watch.result(result as Result)));
    if (timer.calledNext && !kept) timer.changed.add("result");
    return result;
  };
}
