import type { WebSocket } from "ws";

const BATCH_MS = 25;
/** Small enough for a page to parse between two paints. An event is never split. */
const FRAME_CHARS = 2 ** 18;
const MAX_CHARS_BEHIND = 32 * 2 ** 20;

/** Sends events to one client, a frame at a time and no faster than it reads. */
export class Feed {
  /** The batch that is going out, last event first. */
  private outgoing: string[];
  /** The events that have come since that batch was taken. */
  private waiting: string[] = [];
  private waitingChars = 0;
  private busy = true;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly socket: WebSocket,
    kept: string[],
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

  /** Sends what is left, so that a page sees the end of the last run, and says goodbye. */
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
      else if (this.waiting.length > 0) this.sendSoon();
      else this.busy = false;
    });
  }

  private takeFrame(): string {
    const events: string[] = [];
    for (let chars = 0; chars < FRAME_CHARS && this.outgoing.length > 0; ) {
      const json = this.outgoing.pop() as string;
      events.push(json);
      chars += json.length;
    }
    return `{"type":"events","events":[${events.join(",")}]}`;
  }
}
