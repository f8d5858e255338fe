import { untilAborted } from "../wait.js";

export type Release = () => void;

/** At most `size` holders for each key, first come, first served. A key that nobody holds takes no memory. */
export class Slots {
  readonly #size: number;
  readonly #lanes = new Map<string, { held: number; waiting: Set<(release: Release) => void> }>();

  constructor(size: number) {
    this.#size = size;
  }

  takeIfFree(key: string): Release | undefined {
    const lane = this.#lanes.get(key) ?? { held: 0, waiting: new Set() };
    if (lane.held >= this.#size) return undefined;
    lane.held++;
    this.#lanes.set(key, lane);
    const release = () => {
      const [first] = lane.waiting;
      if (first) {
        lane.waiting.delete(first);
        first(release);
      } else if (--lane.held === 0) this.#lanes.delete(key);
    };
    return release;
  }

  async take(key: string, signal: AbortSignal): Promise<Release> {
    signal.throwIfAborted();
    const free = this.takeIfFree(key);
    if (free) return free;
    const waiting = this.#lanes.get(key)?.waiting;
    let wake!: (release: Release) => void;
    const turn = new Promise<Release>((resolve) => {
      wake = resolve;
    });
    waiting?.add(wake);
    try {
      return await untilAborted(turn, signal);
    } catch (error) {
      // The slot may have been handed over in the same tick as the abort.
      if (!waiting?.delete(wake)) (await turn)();
      throw error;
    }
  }
}
