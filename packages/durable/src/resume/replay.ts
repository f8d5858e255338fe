import type { ChatInvocation, ExecutionEvent } from "@thenajs/core";
import { callerOf, isInside, parentPaths } from "@thenajs/core/plugin";
import type { JournalledCall } from "./journal-index.js";

type Call = Pick<ChatInvocation, "id" | "path" | "signal">;

/**
 * How long to wait before refusing a resume that is blocked inside a nested run. The code that started the nested run
 * may still make the expected call, and no event shows whether it will.
 */
const GRACE_MS = 5000;

/** The same inside a tool that calls tools. A script may compute for seconds in its own thread between two calls. */
const CALLER_GRACE_MS = 30_000;

/**
 * How long an inner layer may hold back a call that the replay needs. It may be waiting for a concurrency slot that a
 * blocked call has, and so for ever. This outlasts an ordinary wait for a per-minute limit.
 */
const HELD_MS = 120_000;

const isUnderCaller = (path: string) => [...parentPaths(path), path].some(callerOf);

interface ReplayOptions {
  order: JournalledCall[];
  /** These tell a slow branch from one that was removed. */
  openSpans: ReadonlyMap<string, ExecutionEvent>;
  /** Called just before a journalled call is released. */
  onRelease(call: JournalledCall): void;
  /** Called when the run can no longer reach the call `expected`. `found` is a call that it made instead. */
  onDiverged(expected: JournalledCall, found: string): void;
  /** Called when an inner layer has held back the call at `path` for too long, while all other calls were blocked. */
  onHeld(path: string): void;
}

/**
 * Decides when each call of a resumed run may go on.
 *
 * Journalled calls are released in the order in which they first finished, so that parallel branches change shared
 * state in the same order as before. New calls are blocked until every journalled call is replayed, so that a changed
 * workflow is refused before it has any effect.
 */
export class Replay {
  /** The journalled calls that have not been replayed yet, by path. */
  readonly #pending: Map<string, JournalledCall>;
  /** How many pending calls are nested in each path. */
  readonly #pendingInside = new Map<string, number>();
  /** The pending calls that the run has made, by path, each with the function that releases it. */
  readonly #arrived = new Map<string, () => void>();
  /** The functions that release the new calls, once nothing is pending. */
  readonly #newCalls: (() => void)[] = [];
  /** The path of every blocked call, journalled or new, by the id of its span. */
  readonly #blocked = new Map<string, string>();
  /** The path of each call that has pending calls nested in it and has not started, by the id of its span. */
  readonly #held = new Map<string, string>();
  #interruption: Error | undefined;
  #next = 0;
  #immediate: NodeJS.Immediate | undefined;
  #graceTimer: NodeJS.Timeout | undefined;
  #stopped = false;

  constructor(private readonly options: ReplayOptions) {
    this.#pending = new Map(options.order.map((call) => [call.path, call]));
    for (const { path } of options.order) this.#countInParents(path, 1);
  }

  /** The next call to replay, or `undefined` once the replay is complete. */
  get expected(): JournalledCall | undefined {
    const { order } = this.options;
    let call = order[this.#next];
    while (call && !this.#pending.has(call.path)) call = order[++this.#next];
    return call;
  }

  /**
   * True if the run has already made every pending call. None of those calls can then depend on the outcome that was
   * replayed last.
   */
  get haveAllArrived(): boolean {
    return this.#arrived.size === this.#pending.size;
  }

  hasPendingInside(path: string): boolean {
    return Boolean(this.#pendingInside.get(path));
  }

  /** Whether the tool at `path` has yet to make again a call that it made with `ctx.callTool()`. */
  awaitsCallOf(path: string): boolean {
    return this.hasPendingInside(path) && [...this.#pending.keys()].some((pending) => callerOf(pending) === path);
  }

  /** Blocks a journalled call until it is next in the replay order. Any other call goes on at once. */
  async waitUntilNext(call: Call): Promise<void> {
    if (this.#pending.has(call.path)) await this.#block(call, (release) => this.#arrived.set(call.path, release));
  }

  /**
   * Blocks a new call until every journalled call is replayed. Pending calls nested in `call` are dropped first: `call`
   * has already gone past the point where it made them, so they will not recur.
   */
  async waitUntilComplete(call: Call): Promise<void> {
    if (!this.expected) return;
    if (this.hasPendingInside(call.path)) {
      for (const path of this.#pending.keys()) if (isInside(path, call.path)) this.#drop(path);
    }
    await this.#block(call, (release) => this.#newCalls.push(release));
  }

  /** Notes that a call with pending calls nested in it is passing through the inner layers. */
  enteredLayers({ id, path }: Call): void {
    this.#held.set(id, path);
    this.#schedule();
  }

  /** Notes that the inner layers have let a call through. Its tool may take as long as it needs. */
  passedLayers({ id }: Call): void {
    if (this.#held.delete(id)) this.#schedule();
  }

  /** Ends a replay that is not complete. Every call that waits for it, now or later, throws `error`. */
  interrupt(error: Error): void {
    if (!this.expected) return;
    this.#interruption = error;
    this.stop();
    for (const release of [...this.#arrived.values(), ...this.#newCalls]) release();
  }

  spansChanged(): void {
    if (this.expected) this.#schedule();
  }

  stop(): void {
    this.#stopped = true;
    clearImmediate(this.#immediate);
    clearTimeout(this.#graceTimer);
  }

  async #block({ id, path, signal }: Call, register: (release: () => void) => void): Promise<void> {
    let release = () => {};
    await new Promise<void>((resolve) => {
      release = () => {
        this.#blocked.delete(id);
        resolve();
      };
      this.#blocked.set(id, path);
      register(release);
      this.#schedule();
      if (signal.aborted || this.#interruption) release();
      else signal.addEventListener("abort", release);
    });
    signal.removeEventListener("abort", release);
    signal.throwIfAborted();
    if (this.#interruption) throw this.#interruption;
  }

  /**
   * Releases at most one call for each iteration of the event loop, so that the hooks and steps that follow one call
   * have run before the next call is released.
   */
  #schedule(): void {
    clearTimeout(this.#graceTimer);
    if (!this.#stopped) this.#immediate ??= setImmediate(() => this.#advance());
  }

  #advance(): void {
    this.#immediate = undefined;
    const { expected } = this;
    const release = expected && this.#arrived.get(expected.path);
    if (!expected) for (const releaseNew of this.#newCalls.splice(0)) releaseNew();
    else if (!release) this.#checkDiverged(expected);
    else {
      this.#drop(expected.path);
      this.options.onRelease(expected);
      release();
      this.#schedule();
    }
  }

  /**
   * The run has diverged from its journal if every innermost open span is a blocked call, since nothing is then running
   * that could make the `expected` call. If the rest are held by an inner layer, the run may be deadlocked.
   */
  #checkDiverged(expected: JournalledCall): void {
    const [found] = this.#blocked.values();
    const spans = [...this.options.openSpans.values()];
    const parents = new Set(spans.map((span) => span.parentId));
    const unblocked = spans.filter(({ id }) => !parents.has(id) && !this.#blocked.has(id));
    if (!found || unblocked.some(({ id }) => !this.#held.has(id))) return;
    const [held] = unblocked.map(({ id }) => this.#held.get(id));

    const startsNestedRun = ({ kind, parentId = "" }: ExecutionEvent) =>
      ["workflow", "agent"].includes(kind) &&
      ["agent", "step", "branch", "chat", "tool"].includes(this.options.openSpans.get(parentId)?.kind ?? "");
    const diverged = () => this.options.onDiverged(expected, found);
    if (held) this.#graceTimer = setTimeout(() => this.options.onHeld(held), HELD_MS);
    else if ([...this.#blocked.values()].some(isUnderCaller)) this.#graceTimer = setTimeout(diverged, CALLER_GRACE_MS);
    else if (spans.some(startsNestedRun)) this.#graceTimer = setTimeout(diverged, GRACE_MS);
    else diverged();
  }

  #drop(path: string): void {
    this.#pending.delete(path);
    this.#arrived.delete(path);
    this.#countInParents(path, -1);
  }

  #countInParents(path: string, change: number): void {
    for (const parent of parentPaths(path))
      this.#pendingInside.set(parent, (this.#pendingInside.get(parent) ?? 0) + change);
  }
}
