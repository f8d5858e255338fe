import { DamagedLog } from "@thenajs/store";
import { hasEnded } from "../journal/standing.js";
import { unlessStoreFailed } from "./guarded.js";
import { keyOf, listedHead, NO_HEAD } from "./head.js";
import { isHeld } from "./holder.js";
import { underWayElsewhere } from "./lease.js";
import type { Runs } from "./runs.js";

export async function forget(runs: Runs, runId: string, force = false): Promise<void> {
  const store = runs.view({ runId });
  const key = keyOf(runId);
  // A run with a damaged line cannot be aborted, so `forget()` is the only way to be rid of it.
  const readLines = () => runs.log(runId).read().catch(unlessStoreFailed(runId));
  for (;;) {
    const log = await store.read(key, Infinity).catch((error) => {
      if (error instanceof DamagedLog) return { head: "", version: undefined };
      throw error;
    });
    const { custody, queue, status } = log ? listedHead(runId, log.head) : NO_HEAD;
    if (isHeld(custody.holder, await store.now())) throw underWayElsewhere(runId);
    if (!force && queue && !hasEnded(status) && (await readLines())) {
      throw new Error(`Run "${runId}" is in the queue "${queue}", and has not ended. abort() it first.`);
    }
    // Another process may have imported the run since it was read.
    if (await store.wait(runs.importer.forgetRun(runId))) continue;
    if (!log || (await store.remove(key, log.version))) return;
  }
}
