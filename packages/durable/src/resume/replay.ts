import type { ChatInvocation, ExecutionEvent } from "@thenajs/core";
import { ancestorsOf } from "../placement.js";
import type { Waypoint } from "./past.js";

type Call = Pick<ChatInvocation, "id" | "path" | "signal">;

/** How long code that waits for a nested run is given to do something else that moves the replay on. */
const GRACE_MS = 5000;

interface ReplayOptions {
  way: Waypoint[];
  onPass(waypoint: Waypoint): void;
  /** Nothing is left that could reach `expected`. */
  onStuck(expected: string, found: string): void;
}

/**
 * Leads a run along its journal. Calls pass in the order in which they first finished, so that parallel branches
 * meet shared state as they did then, and new calls wait until the whole way has been walked.
 */
export class Replay {
  readonly #options: ReplayOptions;
  /** The waypoints to come, in order. */
  readonly #ahead: Map<string, Waypoint>;
  /** How many of them lie under each path. */
  readonly #under = new Map<string, number>();
  readonly #arrived = new Map<string, () => void>();
  readonly #atEnd: (() => void)[] = [];
  /** The paths of the calls that wait here, by id. */
  readonly #waiting = new Map<string, string>();
  readonly #openNodes = new Map<string, ExecutionEvent>();
  #next = 0;
  #turn: NodeJS.Immediate | undefined;
  #grace: NodeJS.Timeout | undefined;
  #stopped = false;

  constructor(options: ReplayOptions) {
    this.#options = options;
    this.#ahead = new Map(options.way.map((waypoint) => [waypoint.path, waypoint]));
    for (const { path } of options.way) this.#count(path, 1);
  }

  /** The next place that the run must pass, if any is left. */
  get expected(): Waypoint | undefined {
    const { way } = this.#options;
    while (this.#next < way.length && !this.#ahead.has((way[this.#next] as Waypoint).path)) this.#next++;
    return way[this.#next];
  }

  /** Every call that is left has come and waits for its turn, so none of them rests on what was just replayed. */
  get isAllHere(): boolean {
    return this.#arrived.size === this.#ahead.size;
  }

  leadsInto(path: string): boolean {
    return Boolean(this.#under.get(path));
  }

  /** Waits until this call's turn, if it has one. */
  async pass(call: Call): Promise<void> {
    if (this.#ahead.has(call.path)) await this.#wait(call, (go) => this.#arrived.set(call.path, go));
  }

  /** Waits for the rest of the way, less what lies inside this call, which has gone past that. */
  async end(call: Call): Promise<void> {
    if (!this.expected) return;
    if (this.leadsInto(call.path)) {
      for (const path of this.#ahead.keys()) if (path.startsWith(`${call.path}/`)) this.#drop(path);
    }
    await this.#wait(call, (go) => this.#atEnd.push(go));
  }

  /** The run's events tell a branch that is slow to arrive from one that is gone. */
  observe(event: ExecutionEvent): void {
    if (!this.expected || event.depth === 0) return;
    if (event.phase === "start") this.#openNodes.set(event.id, event);
    else this.#openNodes.delete(event.id);
    this.#schedule();
  }

  stop(): void {
    this.#stopped = true;
    clearImmediate(this.#turn);
    clearTimeout(this.#grace);
  }

  async #wait({ id, path, signal }: Call, enlist: (go: () => void) => void): Promise<void> {
    let go = () => {};
    await new Promise<void>((resolve) => {
      go = () => {
        this.#waiting.delete(id);
        resolve();
      };
      this.#waiting.set(id, path);
      enlist(go);
      this.#schedule();
      if (signal.aborted) go();
      else signal.addEventListener("abort", go);
    });
    signal.removeEventListener("abort", go);
    signal.throwIfAborted();
  }

  /** One call a turn of the event loop, so that what each sets off has happened before the next. */
  #schedule(): void {
    clearTimeout(this.#grace);
    if (!this.#stopped) this.#turn ??= setImmediate(() => this.#advance());
  }

  #advance(): void {
    this.#turn = undefined;
    const { expected } = this;
    const go = expected && this.#arrived.get(expected.path);
    if (!expected) for (const release of this.#atEnd.splice(0)) release();
    else if (!go) this.#checkStuck(expected);
    else {
      this.#drop(expected.path);
      this.#options.onPass(expected);
      go();
      this.#schedule();
    }
  }

  #checkStuck(expected: Waypoint): void {
    const [found] = this.#waiting.values();
    const nodes = [...this.#openNodes.values()];
    const parents = new Set(nodes.map((node) => node.parentId));
    if (!found || nodes.some(({ id }) => !parents.has(id) && !this.#waiting.has(id))) return;

    const startsNestedRun = ({ kind, parentId = "" }: ExecutionEvent) =>
      ["workflow", "agent"].includes(kind) &&
      ["agent", "step", "chat", "tool"].includes(this.#openNodes.get(parentId)?.kind ?? "");
    const stuck = () => this.#options.onStuck(expected.path, found);
    if (nodes.some(startsNestedRun)) this.#grace = setTimeout(stuck, GRACE_MS);
    else stuck();
  }

  #drop(path: string): void {
    this.#ahead.delete(path);
    this.#arrived.delete(path);
    this.#count(path, -1);
  }

  #count(path: string, change: number): void {
    for (const above of ancestorsOf(path)) this.#under.set(above, (this.#under.get(above) ?? 0) + change);
  }
}
