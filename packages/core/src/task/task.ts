import type { NestedRunOptions, RunContext } from "../define/context.js";
import type { Definition } from "../define/definition.js";
import type { Message } from "../model/message.js";
import type { NodeKind } from "../observe/event.js";
import type { Node } from "../observe/node.js";
import type { Ledger } from "./ledger.js";
import type { Limits } from "./limits.js";
import { Scope } from "./scope.js";
import type { Thread } from "./thread.js";

/** What a task needs of the run that it is in. A nested run has its own. */
export interface Session {
  readonly run: RunContext;
  readonly limits: Limits;
  readonly ledger: Ledger;
  /** The scope that this run's own limits end. */
  readonly root: Scope;
  nextId(): string;
  nest(caller: Task, mark: string, definition: Definition, options: NestedRunOptions): Promise<unknown>;
}

type Inherited<S extends Session> = Pick<Task<S>, "session" | "thread" | "shared" | "outbox">;

/** One running step or call: its scope, and its place in the run. */
export class Task<S extends Session = Session> extends Scope {
  session: S;
  readonly id: string;
  readonly path: string;
  thread: Thread;
  shared: unknown;
  /** Only while someone observes. */
  readonly node: Node | undefined;
  /** Where `addMessage` waits while an exchange is open. */
  outbox: Message[] | undefined;
  #segments: Map<string, number> | undefined;

  constructor(parent: Scope | undefined, from: Inherited<S>, id: string, path: string, node: Node | undefined) {
    super(parent);
    this.session = from.session;
    this.id = id;
    this.path = path;
    this.thread = from.thread;
    this.shared = from.shared;
    this.node = node;
    this.outbox = from.outbox;
  }

  child(kind: NodeKind, name: string, segment: string, data?: Record<string, unknown>): Task<S> {
    this.check();
    const id = this.session.nextId();
    const child = new Task(this, this, id, `${this.path}/${segment}`, this.node?.child(kind, name, id));
    child.node?.start(data);
    return child;
  }

  /** The same place with a scope of its own, for an attempt. */
  fork(): Task<S> {
    const fork = new Task(this, this, this.id, this.path, this.node);
    fork.#segments = this.#segments && new Map(this.#segments);
    return fork;
  }

  /** A path segment that no earlier child has: "Writer", then "Writer#2". */
  unique(segment: string): string {
    this.#segments ??= new Map();
    const count = (this.#segments.get(segment) ?? 0) + 1;
    this.#segments.set(segment, count);
    return count === 1 ? segment : `${segment}#${count}`;
  }

  /** Awaits this task's work and ends the task, whatever happens. */
  complete<T>(work: Promise<T>): Promise<T> {
    return work.then(
      (result) => this.succeed(result),
      (error) => this.endWith(error),
    );
  }

  /** Ends the task with its result, unless it was cut off meanwhile. */
  succeed<T>(result: T): T | Promise<never> {
    try {
      this.check();
    } catch (error) {
      return this.endWith(error);
    }
    this.#ownNode?.end();
    this.close();
    return result;
  }

  /** Ends the task with an error, once the calls that an interrupt waits for have finished. */
  async endWith(error: unknown): Promise<never> {
    await this.drain(error);
    this.#ownNode?.end({ error });
    this.close();
    throw error;
  }

  get #ownNode(): Node | undefined {
    return this.node === (this.parent as Task | undefined)?.node ? undefined : this.node;
  }
}

/** A name as part of a path, where these characters have meanings. */
export const segmentOf = (name: string) => name.replace(/[%/#@:~]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
