import { LimitError } from "../messages/errors.js";
import { follow } from "../stopping/follow.js";
import type { RunPart } from "./part.js";
import { type Failure, Stream } from "./stream.js";

export interface PartsOptions {
  /** The `seq` of the last part that the reader already has. */
  after?: number | undefined;
  /** Ends the reading with the signal's reason. The run goes on. */
  signal?: AbortSignal | undefined;
}

/** The newest `limit` parts of a run, for any number of readers who may start at any time. */
export class PartLog {
  /** A ring: the part with number `seq` is at `(seq - 1) % limit`. */
  readonly #parts: RunPart[] = [];
  /** The open readers, each with the `after` that it gave. */
  readonly #readers = new Map<Stream<RunPart>, number>();
  #lastSeq = 0;
  #ending: { failure: Failure | undefined } | undefined;

  /** Without `isKept`, only the readers who were there from the start get parts, and a long run holds none that they have read. */
  constructor(
    private readonly limit: number,
    readonly isKept: boolean,
  ) {}

  add(part: RunPart): void {
    if (this.isKept) this.#parts[this.#lastSeq++ % this.limit] = part;
    for (const [reader, after] of this.#readers) if (part.seq > after) reader.push(part);
  }

  end(failure: Failure | undefined): void {
    this.#ending = { failure };
    for (const reader of this.#readers.keys()) reader.end(failure);
  }

  read({ after = 0, signal }: PartsOptions): Stream<RunPart> {
    const reader = new Stream<RunPart>("parts()", this.limit);
    const unread = this.#lastSeq - after;
    if (signal?.aborted) reader.abort(signal.reason);
    else if (unread > this.limit) {
      reader.abort(new LimitError("maxStreamBuffer", this.limit, `A request for the last ${unread} parts`));
    } else {
      for (let index = after; index < this.#lastSeq; index++) reader.push(this.#parts[index % this.limit] as RunPart);
      const unfollow = signal && follow(signal, reader);
      this.#readers.set(reader, after);
      reader.onEnd = () => {
        unfollow?.();
        this.#readers.delete(reader);
      };
      if (this.#ending) reader.end(this.#ending.failure);
    }
    return reader;
  }
}
