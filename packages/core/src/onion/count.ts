import { FatalToolError, RunInterrupt } from "../model/errors.js";
import type { CallKind } from "../task/ledger.js";
import type { AnyCall, Handler, Layer } from "./call.js";
import type { Accept } from "./plugin-layer.js";

/** Holds a call to the budget, and runs its `beforeExecute` checks. Inside the plugins, so that a cache hit is free. */
export function count<C extends AnyCall, Result>(kind: CallKind, accept: Accept<Result>): Layer<C, Result> {
  const checkThenRun = async (call: C, inner: Handler<C, Result>) => {
    const { task } = call;
    let executed = false;
    try {
      for (const { plugin, run } of call.checks.toReversed()) {
        const replacement = await task.race(run(call.inv as never));
        call.task.check();
        if (replacement === undefined) continue;
        call.trace.replaced = true;
        return accept(replacement, plugin, "beforeExecute()");
      }
      executed = true;
      return inner(call);
    } finally {
      if (!executed) task.session.ledger.count(kind, -1);
    }
  };

  return (inner) => (call) => {
    const { task } = call;
    task.check();
    try {
      task.session.ledger.admit(kind);
    } catch (error) {
      task.fail(error);
      throw error;
    }
    task.session.ledger.count(kind, 1);
    call.hold("hold", task);

    const result = call.checks.length ? checkThenRun(call, inner) : inner(call);
    result.catch((error) => {
      if (error instanceof RunInterrupt) task.interrupt(error);
      // A failed call has nothing to keep, so an interrupt need not wait out its retries. It must not hide a fatal one.
      if (!(error instanceof FatalToolError)) call.hold("release", task);
    });
    return result;
  };
}
