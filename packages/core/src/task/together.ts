import { RunInterrupt } from "../model/errors.js";
import type { Scope } from "./scope.js";

/** Runs `count` jobs, `width` at a time. The first to fail ends the scope, and the rest with it. */
export async function together(scope: Scope, count: number, width: number, job: (index: number) => Promise<unknown>) {
  const errors: unknown[] = [];
  let next = 0;
  const work = async () => {
    try {
      while (next < count) await job(next++);
    } catch (error) {
      errors.push(error);
      scope.fail(error);
    }
  };
  await (count === 1 ? work() : Promise.all(Array.from({ length: Math.min(count, width) }, work)));
  if (errors.length === 0) return;
  // An interrupt waits for the others, so one of them may still fail. That matters more.
  const failure = errors.findIndex((error) => !(error instanceof RunInterrupt));
  throw errors[Math.max(failure, 0)];
}
