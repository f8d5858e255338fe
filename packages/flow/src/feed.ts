import type { WebSocket } from "ws";

const BATCH_MS = 25;
/**
 * The target size of a WebSocket frame: small enough for the page to parse between two paints. A frame can be larger,
 * because an event is never split.
 */
const FRAME_CHARS = 2 ** 18;
const MAX_CHARS_BEHIND = 32 * 2 ** 20;

/** Sends events to one client with backpressure: each frame waits until the previous frame has been written. */
export class Feed {
  /** The batch that is being sent, in reverse order so that `pop()` gives the next event. */
  private outgoing: string[];
  /** The events that have arrived since `outgoing` was filled. */
  private waiting: string[] = [];
  private waitingChars = 0;
  /** The progress that the client was last told of, and the changes that it has not been sent yet, by call id. */
  private knownProgress = new Map<string, string>();
  private readonly newProgress = new Map<string, string>();
  private busy = true;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly socket: WebSocket,
    kept: string[],
    /** How many runs the server has forgotten. Only the first frame says so. */
    private forgotten: number,
  ) {
    this.outgoing = kept.reverse();
    socket.on("close", () => clearTimeout(this.timer));
    this.sendFrame();
  }

  push(json: string): void {
    if (this.socket.readyState !== this.socket.OPEN) return;
    if (this.waitingChars > MAX_CHARS_BEHIND) {
      this.socket.terminate();
      return;
    }
    this.waiting.push(json);
    this.waitingChars += json.length;
    if (!this.busy) this.sendSoon();
  }

  /** Sends what has changed. A slow client gets only the latest progress of each call. */
  showProgress(progress: Map<string, string>): void {
    for (const id of this.newProgress.keys()) if (!progress.has(id)) this.newProgress.delete(id);
    for (const [id, json] of progress) if (json !== this.knownProgress.get(id)) this.newProgress.set(id, json);
    this.knownProgress = progress;
    if (!this.busy && this.newProgress.size > 0) this.sendSoon();
  }

  /** Sends all unsent events, so that the page sees the end of the last run, and then closes the socket. */
  end(): void {
    this.outgoing = [...this.waiting.splice(0).reverse(), ...this.outgoing];
    while (this.outgoing.length > 0) this.socket.send(this.takeFrame());
    this.socket.close(1001);
  }

  private sendSoon(): void {
    this.busy = true;
    this.timer = setTimeout(() => {
      this.outgoing = this.waiting.splice(0).reverse();
      this.waitingChars = 0;
      this.sendFrame();
    }, BATCH_MS);
  }

  private sendFrame(): void {
    this.socket.send(this.takeFrame(), (error) => {
      if (error) return;
      if (this.outgoing.length > 0) this.sendFrame();
      else if (this.waiting.length > 0 || this.newProgress.size > 0) this.sendSoon();
      else this.busy = false;
    });
  }

  private takeFrame(): string {
    const events: string[] = [];
    for (let chars = 0; chars < FRAME_CHARS; ) {
      const json = this.outgoing.pop();
      if (json === undefined) break;
      events.push(json);
      chars += json.length;
    }
    const forgotten = this.forgotten > 0 ? `,"forgotten":${this.forgotten}` : "";
    this.forgotten = 0;
    return `{"type":"events","events":[${events.join(",")}]${forgotten}${this.takeProgress()}}`;
  }

  /** Progress waits until no event is unsent, because the page must have had the start of each call. */
  private takeProgress(): string {
    if (this.newProgress.size === 0 || this.outgoing.length > 0 || this.waiting.length > 0) return "";
    const progress = [...this.newProgress.values()];
    this.newProgress.clear();
    return `,"progress":[${progress.join(",")}]`;
  }
}
