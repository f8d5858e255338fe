import type { ExecutionEvent } from "../observe/event.js";
import { isolate, type Observer, type OnObserverError } from "../observe/observation.js";
import type { Task } from "../task/task.js";
import type { PartBody, RunPart } from "./part.js";
import { PartLog } from "./part-log.js";
import { type Failure, Stream } from "./stream.js";

export type TokenListener = (text: string, source: { id: string; agent: string }) => void;

/**
 * The listeners and streams that the caller attached to the handle of one run. All that a run says goes through
 * `send`, so `parts()`, `textStream` and `onToken` cannot disagree.
 */
export class Subscribers {
  readonly observers: Observer[] = [];
  readonly tokenListeners: TokenListener[] = [];
  text: Stream<string> | undefined;
  events: Stream<ExecutionEvent> | undefined;
  log: PartLog | undefined;
  /** One object for each call, so that a listener can tell calls apart by identity. */
  readonly #sources = new WeakMap<Task, Parameters<TokenListener>[1]>();
  #seq = 0;

  constructor(
    private readonly limit: number,
    private readonly onError: OnObserverError | undefined,
  ) {}

  get hasStream(): boolean {
    return Boolean(this.text ?? this.events ?? this.log);
  }

  get wantsText(): boolean {
    return Boolean(this.text ?? this.log ?? this.tokenListeners.length);
  }

  /** Tells the caller what `agent` did in `task`. */
  send(task: Task, agent: string, body: PartBody, replayed = false): void {
    const { id, path } = task;
    const { depth } = task.frame;
    this.log?.add(
      Object.freeze<RunPart>({ seq: ++this.#seq, path, agent, depth, ...body, ...(replayed && { replayed }) }),
    );
    if (body.type !== "text" || depth > 0) return;
    this.text?.push(body.text);
    if (this.tokenListeners.length === 0) return;
    const source = this.#sources.get(task) ?? Object.freeze({ id, agent });
    this.#sources.set(task, source);
    for (const listener of this.tokenListeners) isolate("onToken", this.onError, () => listener(body.text, source));
  }

  eventStream(): Stream<ExecutionEvent> {
    const events = new Stream<ExecutionEvent>("eventStream", this.limit);
    this.observers.push({ name: "eventStream", onEvent: (event) => events.push(event) });
    this.events = events;
    return events;
  }

  textStream(): Stream<string> {
    this.text = new Stream<string>("textStream", this.limit);
    return this.text;
  }

  partLog({ isKept = false } = {}): PartLog {
    this.log ??= new PartLog(this.limit, isKept);
    return this.log;
  }

  end(failure?: Failure): void {
    this.text?.end(failure);
    this.events?.end(failure);
    this.log?.end(failure);
  }
}
