import type { ExecutionEvent } from "@thenajs/core";
import { NEWEST_SHARE, WORTH, worthOf } from "./worth.js";

interface KeptRun {
  runId: string;
  events: string[];
  bytes: number;
  /** The ids of the root nodes that have not ended. There are several if overlapping runs share one `runId`. */
  openRoots: Set<string>;
  worth: number;
}

/** The events of recent runs, as JSON. Past a limit, whole runs are evicted, in the order of `leastWanted()`. */
export class KeptRuns {
  private readonly live = new Map<string, KeptRun>();
  private readonly finished = new Set<KeptRun>();
  /** Each finished run is among the newest, or else in the set of `older` whose index is its worth. */
  private readonly newest = new Set<KeptRun>();
  private readonly older = Object.values(WORTH).map(() => new Set<KeptRun>());
  private newestBytes = 0;
  private bytes = 0;
  /** How many runs have been evicted. */
  forgotten = 0;

  constructor(
    private readonly maxRuns: number,
    private readonly maxBytes: number,
  ) {}

  get isEmpty(): boolean {
    return this.bytes === 0;
  }

  add(event: ExecutionEvent, json: string): void {
    const { runId, id, parentId, phase } = event;
    const isRoot = parentId === undefined;
    if (isRoot && phase === "start") this.open(runId).openRoots.add(id);
    const run = this.live.get(runId);
    if (!run) return;

    const bytes = Buffer.byteLength(json);
    run.events.push(json);
    run.bytes += bytes;
    this.bytes += bytes;
    run.worth = Math.max(run.worth, worthOf(event));

    if (isRoot && phase === "end" && run.openRoots.delete(id) && run.openRoots.size === 0) {
      if (event.data?.resumed) this.outlastEarlierParts(run);
      this.live.delete(runId);
      this.finished.add(run);
      this.newest.add(run);
      this.newestBytes += run.bytes;
    }
    // Evict a run that alone exceeds `maxBytes` first. Otherwise every older run would be evicted before it.
    if (run.bytes > this.maxBytes) this.evict(run);
    else if (isRoot) this.limitNewest(run);
    while (this.live.size + this.finished.size > this.maxRuns || this.bytes > this.maxBytes) {
      this.evict(this.leastWanted());
    }
  }

  events(): string[] {
    return [...this.finished, ...this.live.values()].flatMap((run) => run.events);
  }

  clear(): void {
    for (const runs of [this.live, this.finished, this.newest, ...this.older]) runs.clear();
    this.bytes = this.newestBytes = this.forgotten = 0;
  }

  private open(runId: string): KeptRun {
    const run = this.live.get(runId) ?? { runId, events: [], bytes: 0, openRoots: new Set(), worth: WORTH.succeeded };
    this.live.set(runId, run);
    return run;
  }

  /** A run that failed would seem to have stayed so if its resume were forgotten first. */
  private outlastEarlierParts(resume: KeptRun): void {
    for (const { runId, worth } of this.finished)
      if (runId === resume.runId) resume.worth = Math.max(resume.worth, worth);
  }

  /** Keeps the newest runs, live ones included, within their share. `current` stays, so that each run gets a place. */
  private limitNewest(current: KeptRun): void {
    for (const oldest of this.newest) {
      const count = this.newest.size + this.live.size;
      const fits = count <= this.maxRuns * NEWEST_SHARE && this.newestBytes <= this.maxBytes * NEWEST_SHARE;
      if (fits || oldest === current) return;
      this.leaveNewest(oldest);
      this.older[oldest.worth]?.add(oldest);
    }
  }

  private leaveNewest(run: KeptRun): void {
    if (this.newest.delete(run)) this.newestBytes -= run.bytes;
  }

  /** The oldest of the older runs of least worth, or else the oldest of the newest, or else the oldest live run. */
  private leastWanted(): KeptRun {
    const [oldest] = [...this.older, this.newest].find((runs) => runs.size > 0) ?? this.live.values();
    return oldest as KeptRun;
  }

  private evict(run: KeptRun): void {
    this.leaveNewest(run);
    this.older[run.worth]?.delete(run);
    if (!this.finished.delete(run)) this.live.delete(run.runId);
    this.bytes -= run.bytes;
    this.forgotten++;
  }
}
