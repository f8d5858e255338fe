import type { CallProgress, ExecutionEvent } from "@thenajs/core";
import { waitsOf } from "./data.js";
import { Runs } from "./runs.js";
import type { Run } from "./tree.js";

export type Connection = "connecting" | "live" | "reconnecting" | "saved";

const MAX_RUNS = 2000;
const MAX_CHARS = 256 * 2 ** 20;
const RENDER_MS = 80;
const CLOCK_MS = 500;
const RETRY_MS = 250;

interface Frame {
  events: ExecutionEvent[];
  forgotten?: number;
  progress?: (CallProgress & { id: string })[];
}

/** The page's store: it holds the runs and the state of the connection, and notifies subscribers of changes. */
export class Source {
  readonly runs = new Runs();
  connection: Connection = "connecting";
  /** The runs on screen, which are never evicted. */
  shown: Run[] = [];
  private version = 0;
  private readonly listeners = new Set<() => void>();
  private renderTimer?: number;

  readonly snapshot = () => this.version;
  readonly subscribe = (listener: () => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  load(events: ExecutionEvent[]): void {
    this.connection = "saved";
    for (const event of events) this.runs.add(event);
  }

  follow(url: URL): void {
    this.connect(url);
    // Re-render on a timer, because a running node's duration grows, and a question expires, without any event.
    let lastTick = Date.now();
    setInterval(() => {
      const [from, to] = [lastTick, Date.now()];
      lastTick = to;
      const expires = (run: Run) => waitsOf(run).some(({ expiresAt = 0 }) => expiresAt > from && expiresAt <= to);
      const changing = [...this.runs.all].filter((run) => (run.root.end ? expires(run) : !run.cutOff));
      for (const run of changing) if (run.root.end) run.version++;
      if (changing.length > 0) this.changed();
    }, CLOCK_MS);
  }

  private connect(url: URL): void {
    const socket = new WebSocket(url);
    socket.onopen = () => {
      this.connection = "live";
      this.changed();
    };
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      const { events, progress = [], forgotten = 0 }: Frame = JSON.parse(data);
      // After a reconnection, the page may still have the runs that the server has forgotten.
      if (this.runs.all.size === 0) this.runs.forgotten = forgotten;
      for (const event of events) this.runs.add(event, data.length / events.length);
      for (const call of progress) this.runs.setProgress(call);
      this.runs.trim(MAX_RUNS, MAX_CHARS, this.shown);
      this.changed();
    };
    socket.onclose = () => {
      this.connection = "reconnecting";
      this.runs.markCutOff();
      this.changed();
      setTimeout(() => this.reconnect(url), RETRY_MS);
    };
  }

  /**
   * Looks for the server with plain requests. After failed WebSockets a browser delays the next one by seconds, Firefox
   * from the first failure on, and a short script would be missed.
   */
  private async reconnect(url: URL): Promise<void> {
    const response = await fetch(location.href, { method: "HEAD" }).catch(() => undefined);
    if (response?.ok) this.connect(url);
    else setTimeout(() => this.reconnect(url), RETRY_MS);
  }

  /** Notifies subscribers after a short delay, so that many WebSocket frames cause one render. */
  private changed(): void {
    this.renderTimer ??= window.setTimeout(() => {
      this.renderTimer = undefined;
      this.version++;
      for (const listener of this.listeners) listener();
    }, RENDER_MS);
  }
}

/** Opens the runs embedded in this page. If there are none, connects to the server that served the page. */
export function openSource(): Source {
  const source = new Source();
  const saved = document.getElementById("saved");
  if (saved) {
    source.load(JSON.parse(saved.textContent));
  } else {
    // The URL is relative, so that it works under a proxy's path prefix. The query string carries the token.
    const url = new URL(`ws${location.search}`, location.href);
    url.protocol = url.protocol.replace("http", "ws");
    source.follow(url);
  }
  return source;
}
