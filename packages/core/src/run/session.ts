import type { NestedRunOptions, RunContext } from "../define/context.js";
import type { Definition } from "../define/definition.js";
import type { ChatOnion } from "../onion/chat.js";
import type { ToolOnion } from "../onion/tool.js";
import type { Ledger } from "../task/ledger.js";
import type { Limits } from "../task/limits.js";
import type { Scope } from "../task/scope.js";
import type { Session, Task } from "../task/task.js";

export type TokenListener = (text: string, source: { id: string; agent: string }) => void;

/** What a run and the runs nested in it have in common. */
export interface Runtime {
  readonly context: RunContext;
  readonly limits: Limits;
  readonly onions: { chat: ChatOnion; tool: ToolOnion };
  /** Providers and tools that were asked for. */
  readonly asked: Once;
  nextId(): string;
  nest(caller: RunTask, mark: string, definition: Definition, options: NestedRunOptions): Promise<unknown>;
}

export type RunTask = Task<RunSession>;

interface Made {
  key: object;
  value: unknown;
  older: Made | undefined;
}

/** Makes each value once. A run has only a few, so a list is far smaller than a `Map`, and as quick. */
export class Once {
  #newest: Made | undefined;

  get<T>(key: object, make: () => T): T {
    for (let made = this.#newest; made; made = made.older) if (made.key === key) return made.value as T;
    const value = make();
    this.#newest = { key, value, older: this.#newest };
    return value;
  }
}

/** A run or a nested run. */
export class RunSession implements Session {
  /** Agents and workflow states. */
  readonly instances = new Once();

  constructor(
    readonly runtime: Runtime,
    readonly root: Scope,
    readonly ledger: Ledger,
    readonly depth: number,
    readonly onToken: TokenListener | undefined,
  ) {}

  get run() {
    return this.runtime.context;
  }

  get limits() {
    return this.runtime.limits;
  }

  nextId() {
    return this.runtime.nextId();
  }

  nest(caller: Task, mark: string, definition: Definition, options: NestedRunOptions) {
    return this.runtime.nest(caller as RunTask, mark, definition, options);
  }
}
