import { setTimeout as sleep } from "node:timers/promises";

/** The pauses before a store call that failed is tried again. */
export const RETRY_MS = [0, 30, 100, 300];

/** For work on the store that does no harm if it is repeated. */
export async function retrying<Result>(call: () => Promise<Result>): Promise<Result> {
  for (const ms of RETRY_MS) {
    try {
      return await call();
    } catch {
      await sleep(ms);
    }
  }
  return call();
}
