import { RunInterrupt } from "../messages/errors.js";
import { follow } from "./follow.js";
import { Tree } from "./tree.js";

/** For an interrupt that must not end the whole run: the outermost scope that it ends. */
const interruptLimits = new WeakMap<object, Scope>();

/** A linked list, because most scopes have two listeners, and an array makes room for 17 when it gets its second. */
interface AbortListener {
  notify(reason: unknown): void;
  older: AbortListener | undefined;
}

/**
 * Running work forms a tree of scopes, and every early end of a run goes through that tree.
 *
 * An **abort** cuts off a scope and everything inside it, at once.
 * An **interrupt** also ends the scopes above, but waits for the calls in flight, whose results are paid for.
 *
 *     open ──interrupt()──▶ interrupted ──no call in flight inside──▶ aborted
 *     open or interrupted ──abort()─────────────────────────────────▶ aborted
 *     any state ──close()──▶ closed
 */
export class Scope extends Tree<Scope> {
  aborted = false;
  /** Why the scope was aborted. */
  reason: unknown;
  interruption: RunInterrupt | undefined;
  closed = false;
  /** A provider or a tool is at work with this scope's signal, so `close()` must abort that signal. */
  executing = false;
  /** The scope only adds a signal to its parent's work, so it is in flight exactly while its parent is. */
  sharesParentsWork = false;
  /** An interrupt from inside goes no higher, so that the work beside this scope can go on. */
  containsInterrupts = false;
  #callsInFlight = 0;
  #workIsOver = false;
  #newestListener: AbortListener | undefined;
  #controller: AbortController | undefined;
  #unfollow: (() => void) | undefined;

  constructor(readonly parent: Scope | undefined) {
    super();
    parent?.throwIfStopped();
    parent?.addChild(this);
  }

  /** Made on first use, because an `AbortController` costs more than all the rest of a call. */
  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    if (this.aborted) this.#controller.abort(this.reason);
    return this.#controller.signal;
  }

  /** Throws unless the scope is open, which is the only state in which new work may start. */
  throwIfStopped(): void {
    if (this.aborted) throw this.reason;
    if (this.interruption) throw this.interruption;
    if (this.closed)
      throw new Error("This step has ended, so nothing can start in it. Await the work inside the step.");
  }

  /** Starts `work` if the scope is open. Rejects at once on an abort, even if `work` ignores its signal. */
  race<T>(work: () => T | PromiseLike<T>): Promise<T> {
    try {
      this.throwIfStopped();
      return this.until(work());
    } catch (error) {
      return Promise.reject(error);
    }
  }

  /** Waits for work that has started, or rejects at once on an abort. */
  until<T>(work: T | PromiseLike<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      Promise.resolve(work).then(resolve, reject);
      this.onAbort(reject);
    });
  }

  onAbort(listener: (reason: unknown) => void): void {
    if (this.aborted) listener(this.reason);
    else this.#newestListener = { notify: listener, older: this.#newestListener };
  }

  /** Aborts this scope when `signal` aborts. */
  follow(signal: AbortSignal): void {
    if (signal.aborted) this.abort(signal.reason);
    else this.#unfollow = follow(signal, this);
  }

  abort(reason: unknown): void {
    if (this.aborted || this.closed) return;
    this.aborted = true;
    this.reason = reason;
    this.#unfollow?.();
    // The newest listener goes first, so that inner layers unwind before the call around them ends.
    // The signal aborts last. Otherwise an SDK that listens to it could reject first, with an error of its own.
    for (let listener = this.#newestListener; listener; listener = listener.older) listener.notify(reason);
    this.abortInside(reason);
    this.#controller?.abort(reason);
  }

  abortInside(reason: unknown): void {
    for (const child of this.children()) child.abort(reason);
  }

  interrupt(interrupt: RunInterrupt): void {
    if (this.aborted || this.closed) return;
    for (let scope: Scope | undefined = this; scope; scope = scope.parent) {
      scope.interruption ??= interrupt;
      if (scope.containsInterrupts || scope.isLimitOf(interrupt)) break;
    }
    this.#advanceInterrupt();
  }

  /** Interrupts for a `RunInterrupt`, and aborts for any other error. */
  fail(error: unknown): void {
    if (error instanceof RunInterrupt) this.interrupt(error);
    else this.abort(error);
  }

  /** Fails a scope whose own work is over. Resolves once it is aborted, so after the calls in flight inside it. */
  async failAndWait(error: unknown): Promise<void> {
    // Otherwise an interrupt would wait for this scope to close, while this scope waits for the interrupt.
    this.#workIsOver = true;
    this.fail(error);
    if (!this.aborted && !this.closed) await new Promise((resolve) => this.onAbort(resolve));
  }

  /** Keeps `interrupt` from going above this scope. That is how a nested run's own budget ends only the nested run. */
  limitInterrupt<E extends RunInterrupt>(interrupt: E): E {
    interruptLimits.set(interrupt, this);
    return interrupt;
  }

  isLimitOf(error: unknown): boolean {
    return interruptLimits.get(error as object) === this;
  }

  /** Makes interrupts wait for this scope, until `unmarkInFlight()` or `close()`. */
  markInFlight(): void {
    this.#callsInFlight++;
  }

  unmarkInFlight(): void {
    this.#callsInFlight--;
    this.#advanceInterrupt();
  }

  /** Leaves the tree. Work that was started in this scope and not awaited is aborted. */
  close(): void {
    if (this.closed) return;
    if (this.executing) this.abort(abandoned());
    else for (const child of this.children()) child.abort(abandoned());
    this.closed = true;
    this.#unfollow?.();
    if (!this.parent) return;
    this.parent.removeChild(this);
    this.parent.#advanceInterrupt();
  }

  #isInFlight(): boolean {
    if (this.sharesParentsWork && this.parent) return this.parent.#isInFlight();
    return this.#callsInFlight > 0 && !this.#workIsOver;
  }

  /** Looks again at what an interrupt waits for, starting from the outermost scope that the interrupt has reached. */
  #advanceInterrupt(): void {
    for (let scope: Scope | undefined = this; scope; scope = scope.parent) {
      if (scope.interruption && !scope.parent?.interruption) scope.#abortIdle(scope.interruption);
    }
  }

  /** Aborts each scope from here down that has no call in flight. Returns whether this scope still has one. */
  #abortIdle(interrupt: RunInterrupt): boolean {
    if (this.aborted) return false;
    // A call in flight is left alone, its nested runs included, unless the interrupt came from inside that call.
    if (this.#isInFlight() && !this.interruption) return true;
    this.interruption ??= interrupt;
    let busy = this.#isInFlight();
    for (const child of this.children()) busy = child.#abortIdle(interrupt) || busy;
    if (!busy) this.abort(this.interruption);
    return busy;
  }
}

const abandoned = () => new DOMException("The step that started this work ended without it.", "AbortError");
