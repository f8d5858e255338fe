import { isPlainObject } from "../checks/json.js";
import { messageOf } from "../messages/errors.js";
import { AttemptLog } from "./attempt-log.js";
import type { AttemptRecord, CallProgress, LayerRecord, NodeKind, Outcome } from "./event.js";
import { type Ending, FrozenEvent, type ProgressSource } from "./frozen-event.js";
import type { LayerTimer } from "./layer-timer.js";
import type { Observation } from "./observation.js";
import { outcomeOf, type Thrown } from "./outcome.js";
import { snapshot } from "./snapshot.js";

type Data = Record<string, unknown>;

const WITH_OUTPUT: NodeKind[] = ["step", "branch", "agent", "workflow"];
/** These outcomes say nothing of who ended a call, so a plugin's `meta({ refusedBy })` replaces them. */
const REFUSABLE: Outcome[] = ["failed", "refused", "crashed", "stopped", "not_reached"];

/** What observers are told of one step or call: exactly one start event and one end event. Reports call it a node. */
export class Span {
  readonly parentId: string | undefined;
  readonly depth: number;
  /** Only a model call or a tool call has attempts. */
  readonly attempts: AttemptLog | undefined;
  /** Only a call or the root has progress. */
  readonly progress: ProgressSource | undefined;
  readonly #parent: Span | undefined;
  #children: Set<Span> | undefined;
  #startedAt = 0;
  #ended = false;
  #meta: Data | undefined;
  #output: unknown;
  #endData: (() => Data) | undefined;
  #failure: Ending["failure"];
  #outcome: Outcome = "completed";

  constructor(
    readonly observation: Observation,
    readonly kind: NodeKind,
    readonly name: string,
    readonly id: string,
    parent?: Span,
  ) {
    this.#parent = parent;
    this.parentId = parent?.id;
    this.depth = parent ? parent.depth + 1 : 0;
    if (kind === "chat" || kind === "tool") this.attempts = new AttemptLog();
    if (this.attempts || !parent) this.progress = {};
  }

  child(kind: NodeKind, name: string, id: string): Span {
    const child = new Span(this.observation, kind, name, id, this);
    this.#children ??= new Set();
    this.#children.add(child);
    return child;
  }

  start(data?: Data): void {
    this.#startedAt = performance.now();
    this.observation.emit(new FrozenEvent(this, data));
  }

  meta(values: Data): void {
    const copy = snapshot(values);
    if (!this.#ended && isPlainObject(copy)) this.#meta = this.#meta ? { ...this.#meta, ...copy } : copy;
  }

  /** Returns the function that ends the attempt. An earlier refusal is over, since the call has been let through. */
  startAttempt(target: Pick<AttemptRecord, "name" | "provider">) {
    if (this.#meta?.refusedBy) this.#meta.refusedBy = undefined;
    return this.attempts?.start(target);
  }

  /**
   * The root gets the output of its steps, and then that of the `run` plugins, which is what the caller gets. A loop or
   * a `parallel` only hands on the output of its steps.
   */
  setOutput(output: unknown): void {
    if (WITH_OUTPUT.includes(this.kind)) this.#output = snapshot(output);
  }

  /** `endData` is called when the span ends, and gives core's own keys of the end event's `data`. */
  setEndData(endData: () => Data): void {
    this.#endData = endData;
  }

  /**
   * A method, because V8 puts a function that is written as `object.key = () => …` straight into its old generation.
   * There it would keep every object of the call until a full garbage collection.
   */
  setProgress(read: () => CallProgress): void {
    if (this.progress) this.progress.read = read;
  }

  get metaSoFar(): Data | undefined {
    return this.#meta;
  }

  layersOf(timers: Map<object, LayerTimer> | undefined): LayerRecord[] | undefined {
    return this.observation.wantsLayers ? [...(timers?.values() ?? [])].map((timer) => timer.record()) : undefined;
  }

  markFailed(outcome: Outcome, message: string, cause: unknown): void {
    this.#outcome = outcome;
    const name = (cause as Error | undefined)?.name;
    this.#failure = { error: message, errorName: typeof name === "string" ? name : undefined };
  }

  end(thrown?: Thrown): void {
    if (this.#ended) return;
    this.#ended = true;
    // Aborted work may unwind after its caller has. End its spans now, so that children always end before their parent.
    for (const child of this.#children ?? []) {
      child.end({ error: thrown ? thrown.error : "Nobody waited for it.", aborted: true });
    }
    if (this.#parent) this.#parent.#children?.delete(this);
    if (this.progress) this.progress.read = undefined;
    if (thrown) {
      const ownsAbort = !this.#parent && !this.observation.abortedByCaller();
      this.markFailed(outcomeOf(thrown, this.attempts, ownsAbort), messageOf(thrown.error), thrown.error);
    } else if (this.#output !== undefined) {
      // A node's own `meta({ output })` wins.
      this.#meta = { output: this.#output, ...this.#meta };
    }
    if (this.attempts && this.#meta?.refusedBy) {
      if (REFUSABLE.includes(this.#outcome)) this.#outcome = "refused";
      else this.#meta.refusedBy = undefined;
    }
    const now = performance.now();
    const attempts = this.attempts?.records(this.#startedAt, now, this.observation.mask);
    const ending = { durationMs: now - this.#startedAt, outcome: this.#outcome, attempts, failure: this.#failure };
    this.observation.emit(new FrozenEvent(this, this.#endData?.(), this.#meta, ending));
  }
}
