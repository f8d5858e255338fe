import type { Message } from "../messages/message.js";
import type { NodeKind } from "../observe/event.js";
import type { Thrown } from "../observe/outcome.js";
import type { Span } from "../observe/span.js";
import type { Call } from "../onion/call.js";
import { Scope } from "../stopping/scope.js";
import type { Conversation } from "./conversation.js";
import type { Frame } from "./frame.js";

type Inherited = Pick<Task, "frame" | "conversation" | "shared" | "pendingMessages">;

/** One running step or call: a scope that also knows its place in the run. */
export class Task extends Scope {
  declare readonly parent: Task | undefined;
  frame: Frame;
  conversation: Conversation;
  /** `ctx.shared`. */
  shared: unknown;
  /** Inside an agent, `ctx.addMessage()` puts messages here, so that none comes between a tool call and its result. */
  pendingMessages: Message[] | undefined;
  /** `ctx.progress`. Only a tool call has one, and only while the run keeps a log of parts. */
  onProgress: ((value: unknown) => void) | undefined;
  /** The model call or tool call that this task was made for. A fork has none of its own. */
  call: Call | undefined;
  /** What one of this tool's `ctx.callTool()` calls threw that ends the run. It is thrown again when the tool ends. */
  heldEnding: unknown;
  /** How many children have had each path segment. */
  #segments: Map<string, number> | undefined;

  constructor(
    parent: Scope,
    from: Inherited,
    readonly id: string,
    readonly path: string,
    /** There is none unless someone observes the run. */
    readonly span: Span | undefined,
  ) {
    super(parent);
    this.frame = from.frame;
    this.conversation = from.conversation;
    this.shared = from.shared;
    this.pendingMessages = from.pendingMessages;
  }

  /** Starts a step or a call inside this task. `data` goes on its start event. */
  child(kind: NodeKind, name: string, segment: string, data?: Record<string, unknown>): Task {
    this.throwIfStopped();
    const id = this.frame.run.nextId();
    const child = new Task(this, this, id, `${this.path}/${segment}`, this.span?.child(kind, name, id));
    child.span?.start(data);
    return child;
  }

  /** A task with the same id, path and span, which can be aborted without aborting this one. */
  fork(): Task {
    const fork = new Task(this, this, this.id, this.path, this.span);
    // A copy, so that a nested run has the same path in every attempt.
    fork.#segments = this.#segments && new Map(this.#segments);
    fork.onProgress = this.onProgress;
    return fork;
  }

  /** A path segment that no earlier child has: "Writer", then "Writer#2". */
  uniqueSegment(segment: string): string {
    this.#segments ??= new Map();
    const count = (this.#segments.get(segment) ?? 0) + 1;
    this.#segments.set(segment, count);
    return count === 1 ? segment : `${segment}#${count}`;
  }

  /** Waits for a step's work, then ends its span and closes its scope, however the work ends. */
  complete<T>(work: Promise<T>): Promise<T> {
    return work.then(
      (result) => this.#succeed(result),
      (error) => this.#fail(error),
    );
  }

  /**
   * `complete` for a call or an attempt. It stops waiting on an abort, because a plugin may ignore its signal.
   * `finish` turns the result into its final form while the span is still open.
   */
  completeCall<A, T>(attempt: A, work: (attempt: A) => Promise<T>, finish?: (result: T, attempt: A) => T): Promise<T> {
    return new Promise((resolve) => {
      let settled = false;
      const fail = (error: unknown) => {
        // A tick later, so that an abort reaches all the other tasks before this one ends.
        if (!settled) resolve(Promise.resolve().then(() => this.#fail(error)));
        settled = true;
      };
      const succeed = (result: T) => {
        try {
          this.throwIfStopped();
          const finished = finish ? finish(result, attempt) : result;
          if (settled) return;
          settled = true;
          resolve(this.#succeed(finished));
        } catch (error) {
          fail(error);
        }
      };
      this.onAbort(fail);
      try {
        this.throwIfStopped();
        work(attempt).then(succeed, fail);
      } catch (error) {
        fail(error);
      }
    });
  }

  /** A result that comes after the task was stopped is dropped. */
  #succeed<T>(result: T): T | Promise<never> {
    if (this.aborted || this.interruption) return this.#fail(this.aborted ? this.reason : this.interruption);
    this.span?.setOutput(result);
    this.#end();
    return result;
  }

  async #fail(error: unknown): Promise<never> {
    // Read before this failure spreads, as it may then abort the parent too.
    const aborted = this.parent?.aborted && error === this.reason;
    await this.failAndWait(error);
    this.#end({ error, aborted });
    throw error;
  }

  #end(failure?: Thrown): void {
    const isFork = this.span === this.parent?.span;
    if (!isFork) this.span?.end(failure);
    this.close();
  }
}
