import type { Item } from "../threads/items.js";
import type { Ending, Turn } from "../threads/thread.js";
import { Transcript } from "./transcript.js";

/** Ends the streams of a turn that goes on without them. */
export const DISCONNECTED: Ending = {
  status: "running",
  error: "The connection to this turn was lost. Reconnect to see how it goes on.",
};

/** Ends the streams of a turn that was deleted or replaced before this process saw how it ended. */
export const REMOVED: Ending = { status: "stopped" };

/** What this process shows of one turn, until that turn rests. */
export class Feed {
  transcript: Transcript;
  /** This process drives the turn, and writes the transcript itself. */
  isDriven = false;
  isFollowed = false;
  /** Has the driver look for a message that was just sent. */
  onSent: (() => Promise<void>) | undefined;

  constructor(
    items: Item[],
    private readonly unregister: () => void,
  ) {
    this.transcript = new Transcript(items);
  }

  /** No protocol can take text back, so readers who have seen text that is now dropped must start again. */
  show(items: Item[]): void {
    if (this.transcript.adopt(items)) return;
    this.transcript.end(DISCONNECTED);
    this.transcript = new Transcript(items);
  }

  end(ending: Ending, items?: Item[]): void {
    this.unregister();
    this.transcript.end(!items || this.transcript.adopt(items) ? ending : DISCONNECTED);
  }
}

/** The turns that this process drives or follows. All readers of a turn here share one feed. */
export class Feeds {
  readonly #feeds = new Map<string, Feed>();
  readonly #driven = new Map<string | undefined, Feed>();

  /** A turn that goes on after a pause gets a new feed, as the old one may be about to end its streams at that pause. */
  #keyOf = ({ id, pauses }: Turn) => `${id} ${pauses}`;

  of(turn: Turn): Feed {
    const key = this.#keyOf(turn);
    const unregister = () => {
      if (this.#feeds.get(key) === feed) this.#feeds.delete(key);
      if (this.#driven.get(turn.id) === feed) this.#driven.delete(turn.id);
    };
    const feed: Feed = this.#feeds.get(key) ?? new Feed(turn.items, unregister);
    this.#feeds.set(key, feed);
    return feed;
  }

  /**
   * The items of a running turn, with what has come since it was stored if this process knows of it. Any other turn gives
   * the stored ones, as a newer item may be a sent message that the caller's thread still shows as a turn of its own.
   */
  itemsOf = (turn: Turn) =>
    (turn.status === "running" && this.#feeds.get(this.#keyOf(turn))?.transcript.items) || turn.items;

  /** The feed of a turn that this process drives. */
  drivenFeed = (id: string | undefined) => this.#driven.get(id);

  /** The feed stays driven until it ends. */
  drive(turn: Turn): Feed {
    const feed = this.of(turn);
    feed.isDriven = true;
    this.#driven.set(turn.id, feed);
    return feed;
  }
}
