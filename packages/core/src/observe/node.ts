import { messageOf } from "../model/errors.js";
import { isPlainObject } from "../model/json.js";
import { Tree } from "../model/tree.js";
import type { LayerRecord, NodeKind } from "./event.js";
import { type Ending, FrozenEvent } from "./frozen-event.js";
import type { LayerTimer } from "./layer-timer.js";
import type { Observation } from "./observation.js";
import { snapshot } from "./snapshot.js";

type Data = Record<string, unknown>;

/** One step or call of an observed run. It sends exactly one start and one end. */
export class Node extends Tree<Node> {
  readonly parentId: string | undefined;
  readonly depth: number;
  readonly #parent: Node | undefined;
  #startedAt = 0;
  #ended = false;
  #meta: Data | undefined;
  #describe: (() => Data) | undefined;
  #failure: Ending["failure"];

  constructor(
    readonly observation: Observation,
    readonly kind: NodeKind,
    readonly name: string,
    readonly id: string,
    parent?: Node,
  ) {
    super();
    parent?.attach(this);
    this.#parent = parent;
    this.parentId = parent?.id;
    this.depth = parent ? parent.depth + 1 : 0;
  }

  child(kind: NodeKind, name: string, id: string): Node {
    return new Node(this.observation, kind, name, id, this);
  }

  start(data?: Data): void {
    this.#startedAt = performance.now();
    this.observation.emit(new FrozenEvent(this, data));
  }

  meta(values: Data): void {
    const copy = snapshot(values);
    if (!this.#ended && isPlainObject(copy)) this.#meta = this.#meta ? { ...this.#meta, ...copy } : copy;
  }

  /** `own` gives the runtime's keys of `data`, whenever the node ends. */
  describe(own: () => Data): void {
    this.#describe = own;
  }

  layersOf(timers: Map<object, LayerTimer> | undefined): LayerRecord[] | undefined {
    return this.observation.wantsLayers ? Array.from(timers?.values() ?? [], (timer) => timer.record()) : undefined;
  }

  markFailed(message: string, cause: unknown): void {
    const name = (cause as Error | undefined)?.name;
    this.#failure = { error: message, errorName: typeof name === "string" ? name : undefined };
  }

  end(thrown?: { error: unknown }): void {
    if (this.#ended) return;
    this.#ended = true;
    // Work that was cut off unwinds later than its caller does.
    if (this.hasChildren) for (const child of this.children()) child.end(thrown ?? { error: "Nobody waited for it." });
    this.#parent?.detach(this);
    if (thrown) this.markFailed(messageOf(thrown.error), thrown.error);
    const ending = { durationMs: performance.now() - this.#startedAt, failure: this.#failure };
    this.observation.emit(new FrozenEvent(this, this.#describe?.(), this.#meta, ending));
  }
}
