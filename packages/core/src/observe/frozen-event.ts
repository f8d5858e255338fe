import type { AttemptRecord, CallProgress, ExecutionEvent, NodeKind, Outcome } from "./event.js";
import { type Mask, maskedCopy, maskedError } from "./mask.js";
import { maskedSoFar } from "./partial-text.js";

type Data = Record<string, unknown>;

/** The span that an event is about. */
export interface Subject {
  kind: NodeKind;
  name: string;
  id: string;
  parentId: string | undefined;
  depth: number;
  observation: { runId: string; mask: Mask };
  progress: ProgressSource | undefined;
}

/** The span removes `read` when it ends, so that an event which someone keeps does not keep the run in memory. */
export interface ProgressSource {
  read?: () => CallProgress;
}

export interface Ending {
  durationMs: number;
  outcome: Outcome;
  attempts: readonly AttemptRecord[] | undefined;
  failure: { error: string; errorName: string | undefined } | undefined;
}

const INSPECT = Symbol.for("nodejs.util.inspect.custom");

/** Shows the values behind the getters to `console.log`. */
function inspect(this: object) {
  return { ...this };
}

/** An event whose `data` and `error` are put together, and masked, only as far as someone reads it. */
export class FrozenEvent implements ExecutionEvent {
  declare phase: "start" | "end";
  declare kind: NodeKind;
  declare name: string;
  declare runId: string;
  declare id: string;
  declare parentId?: string;
  declare depth: number;
  declare time: number;
  declare durationMs?: number;
  declare status?: "ok" | "error";
  declare error?: string;
  declare errorName?: string;
  declare outcome?: Outcome;
  declare attempts?: readonly AttemptRecord[];
  declare data?: Data;
  readonly #progress: ProgressSource | undefined;
  readonly #mask: Mask;
  #meta: Data | undefined;
  #own: Data | undefined;
  #data: Data | undefined;
  #error = "";

  static readonly #lazyData: PropertyDescriptor & ThisType<FrozenEvent> = {
    enumerable: true,
    get() {
      this.#data ??= lazilyMasked(this.#takeRawData(), this.#mask);
      return this.#data;
    },
  };

  static readonly #lazyError: PropertyDescriptor & ThisType<FrozenEvent> = {
    enumerable: true,
    get() {
      return maskedError(this.#error, this.#mask);
    },
  };

  constructor(subject: Subject, own: Data | undefined, meta?: Data, ending?: Ending) {
    this.phase = ending ? "end" : "start";
    this.kind = subject.kind;
    this.name = subject.name;
    this.runId = subject.observation.runId;
    this.id = subject.id;
    if (subject.parentId !== undefined) this.parentId = subject.parentId;
    this.depth = subject.depth;
    this.time = Date.now();
    if (ending) {
      this.durationMs = ending.durationMs;
      this.status = ending.failure ? "error" : "ok";
      this.outcome = ending.outcome;
      if (ending.attempts) this.attempts = ending.attempts;
      this.#error = ending.failure?.error ?? "";
      if (ending.failure) Object.defineProperty(this, "error", FrozenEvent.#lazyError);
      if (ending.failure?.errorName) this.errorName = ending.failure.errorName;
    }
    this.#mask = subject.observation.mask;
    this.#progress = subject.progress;
    this.#meta = meta;
    this.#own = own;
    if (own || ending) Object.defineProperty(this, "data", FrozenEvent.#lazyData);
    Object.freeze(this);
  }

  progress(): CallProgress | undefined {
    const now = this.#progress?.read?.();
    if (!now) return undefined;
    const { input, waitingIn, text, meta } = now;
    return {
      input: maskedCopy(input, "input", this.#mask),
      waitingIn,
      text: text && maskedSoFar(text, this.#mask),
      meta: meta && allMasked(meta, this.#mask),
    };
  }

  /** JSON reads all of `data`. Masking it in one go is far quicker than making a getter for each key. */
  toJSON(): object {
    if (Object.hasOwn(this, "data")) this.#data ??= allMasked(this.#takeRawData(), this.#mask);
    return { ...this };
  }

  [INSPECT]() {
    return inspect.call(this);
  }

  #takeRawData(): Data {
    const raw = this.#meta ? { ...this.#meta, ...this.#own } : (this.#own ?? {});
    this.#meta = this.#own = undefined;
    return raw;
  }
}

function allMasked(raw: Data, mask: Mask): Data {
  const data: Data = {};
  for (const key in raw) if (raw[key] !== undefined && key !== "__proto__") data[key] = maskedCopy(raw[key], key, mask);
  return Object.freeze(data);
}

function lazilyMasked(raw: Data, mask: Mask): Data {
  const data: Data = {};
  for (const key in raw) {
    let value = raw[key];
    if (value === undefined || key === "__proto__") continue;
    if (typeof value === "number" || typeof value === "boolean") {
      data[key] = maskedCopy(value, key, mask);
      continue;
    }
    let masked = false;
    const get = () => {
      if (!masked) value = maskedCopy(value, key, mask);
      masked = true;
      return value;
    };
    Object.defineProperty(data, key, { enumerable: true, get });
  }
  return Object.freeze(Object.defineProperty(data, INSPECT, { value: inspect }));
}
