import { setTimeout as sleep } from "node:timers/promises";
import { isInside } from "@thenajs/core/plugin";
import type { Deliveries } from "./deliveries.js";
import type { Parts } from "./parts.js";

/** How long to wait for an unfinished tool that does not come, as when it is queued behind a call that is held back. */
const GRACE_MS = 5000;

/** Stops a resume of `journal.check()` as soon as it has met everything that could refuse it, and before any live call. */
export class Rehearsal {
  /** True once the calls nested in a tool were left out, since the tool may not run here. */
  isPartial = false;
  /** The unfinished tools that the resume has not come to. The replay does not wait for them, but they may differ. */
  readonly #awaited: Set<string>;

  constructor(private readonly parts: Parts & { deliveries: Deliveries }) {
    this.#awaited = new Set(parts.index.repeats);
  }

  /** Notes that the call at `path` matches the journal. Throws if nothing is left to check. */
  passed(path = ""): void {
    const { replay, deliveries } = this.parts;
    this.#awaited.delete(path);
    if (!replay.expected && !deliveries.missed && !this.#awaited.size) this.#stop();
  }

  /** Keeps a live call from starting. Call it once the replay is complete. */
  async holdBack({ path, signal }: { path: string; signal: AbortSignal }): Promise<never> {
    for (const other of this.#awaited) if (isInside(other, path) || isInside(path, other)) this.#awaited.delete(other);
    this.passed(path);
    await sleep(GRACE_MS, undefined, { signal }).catch(() => {});
    return this.#stop();
  }

  #stop(): never {
    this.parts.run.abort(new DOMException("check() has replayed this run, and stops it here.", "AbortError"));
    throw this.parts.run.signal.reason;
  }
}
