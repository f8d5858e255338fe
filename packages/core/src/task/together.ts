import { RunInterrupt } from "../model/errors.js";
import type { Scope } from "./scope.js";

type Job = (index: number) => Promise<unknown>;

/** Runs `count` jobs, `width` at a time. The first to fail ends the scope, and the rest with it. */
export function together(scope: Scope, count: number, width: number, job: Job): Promise<unknown> {
  try {
    // One job, the usual case, has no others to end or to wait for.
    return count === 1 ? job(0) : several(scope, count, width, job);
  } catch (error) {
    return Promise.reject(error);
  }
}

async function several(scope: Scope, count: number, width: number, job: Job) {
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
  await Promise.all(Array.from({ length: Math.min(count, width) }, work));
  if (errors.length === 0) return;
  // An interrupt waits for the others, so one of them may still fail. That matters more.
  const failure = errors.findIndex((error) => !(error instanceof RunInterrupt));
  throw errors[Math.max(failure, 0)];
}
