import { RunInterrupt } from "../model/errors.js";
import { Tree } from "../model/tree.js";
import { follow } from "./follow.js";

interface Waiter {
  listener(reason: unknown): void;
  next: Waiter | undefined;
}

/** The scope that an interrupt ends, where that is not the whole run. */
const reach = new WeakMap<object, Scope>();

/**
 * A node in the tree of running work, and the one mechanism by which a run ends early.
 *
 * An abort goes down the tree and cuts off everything. An interrupt goes up the tree, then down again, and cuts off
 * only what no held scope keeps busy; a call is held from the moment that it is counted.
 */
export class Scope extends Tree<Scope> {
  readonly parent: Scope | undefined;
  aborted = false;
  reason: unknown;
  interruption: RunInterrupt | undefined;
  closed = false;
  /** A provider or a tool is at work in this very scope. */
  executing = false;
  #holds = 0;
  #waiting: Waiter | undefined;
  #controller: AbortController | undefined;
  #unfollow: (() => void) | undefined;

  constructor(parent: Scope | undefined) {
    super();
    this.parent = parent;
    parent?.check();
    parent?.attach(this);
  }

  /** Made on demand: it costs more than all the rest of a call. */
  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    if (this.aborted) this.#controller.abort(this.reason);
    return this.#controller.signal;
  }

  /** Throws if nothing new may start here. */
  check(): void {
    if (this.aborted) throw this.reason;
    if (this.interruption) throw this.interruption;
    if (this.closed)
      throw new Error("This step has ended, so nothing can start in it. Await the work inside the step.");
  }

  /** Settles as `work` does, or at once on an abort: code that ignores its signal cannot hold up a run. */
  race<T>(work: T | PromiseLike<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      Promise.resolve(work).then(resolve, reject);
      this.onAbort(reject);
    });
  }

  onAbort(listener: (reason: unknown) => void): void {
    if (this.aborted) listener(this.reason);
    else this.#waiting = { listener, next: this.#waiting };
  }

  follow(signal: AbortSignal): void {
    if (signal.aborted) this.abort(signal.reason);
    else this.#unfollow = follow(signal, this);
  }

  abort(reason: unknown): void {
    if (this.aborted || this.closed) return;
    this.aborted = true;
    this.reason = reason;
    this.#unfollow?.();
    // Before the signal, so that the reason wins over whatever a listener makes of it.
    for (let waiter = this.#waiting; waiter; waiter = waiter.next) waiter.listener(reason);
    for (const child of this.children()) child.abort(reason);
    this.#controller?.abort(reason);
  }

  fail(error: unknown): void {
    if (error instanceof RunInterrupt) this.interrupt(error);
    else this.abort(error);
  }

  /** Makes an interrupt end this scope and nothing above it. */
  confine<E extends RunInterrupt>(interrupt: E): E {
    reach.set(interrupt, this);
    return interrupt;
  }

  confines(error: unknown): boolean {
    return reach.get(error as object) === this;
  }

  interrupt(interrupt: RunInterrupt): void {
    if (this.aborted || this.closed) return;
    for (let scope: Scope | undefined = this; scope; scope = scope.parent) {
      scope.interruption ??= interrupt;
      if (scope.confines(interrupt)) break;
    }
    this.#sweepFromTop();
  }

  hold(): void {
    this.#holds++;
  }

  release(): void {
    this.#holds--;
    this.#sweepFromTop();
  }

  /** Fails, and resolves once the held scopes inside have finished. */
  async drain(error: unknown): Promise<void> {
    this.#holds = 0;
    this.fail(error);
    if (!this.aborted && !this.closed) await new Promise((resolve) => this.onAbort(resolve));
  }

  /** Leaves the tree. Whatever was started here and not awaited is cut off. */
  close(): void {
    if (this.closed) return;
    if (this.executing) this.abort(abandoned());
    else if (this.hasChildren) for (const child of this.children()) child.abort(abandoned());
    this.closed = true;
    this.#unfollow?.();
    if (!this.parent) return;
    this.parent.detach(this);
    this.parent.#sweepFromTop();
  }

  #sweepFromTop(): void {
    for (let scope: Scope | undefined = this; scope; scope = scope.parent) {
      if (scope.interruption && !scope.parent?.interruption) scope.#sweep(scope.interruption);
    }
  }

  /** Aborts what the interrupt need not wait for, and says whether anything is left. */
  #sweep(interrupt: RunInterrupt): boolean {
    if (this.aborted) return false;
    // A counted call goes on to its end, its nested runs included, unless the interrupt came from inside it.
    if (this.#holds > 0 && !this.interruption) return true;
    this.interruption ??= interrupt;
    let busy = this.#holds > 0;
    for (const child of this.children()) busy = child.#sweep(interrupt) || busy;
    if (!busy) this.abort(this.interruption);
    return busy;
  }
}

const abandoned = () => new DOMException("The step that started this work ended without it.", "AbortError");
