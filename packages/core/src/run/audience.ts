import type { ExecutionEvent } from "../observe/event.js";
import { type Observer, type OnObserverError, reportQuietly } from "../observe/observation.js";
import type { TokenListener } from "./session.js";
import { Stream } from "./stream.js";

/** Those who subscribed to one run through its handle. */
export class Audience {
  readonly observers: Observer[] = [];
  readonly tokenListeners: TokenListener[] = [];
  text: Stream<string> | undefined;
  events: Stream<ExecutionEvent> | undefined;

  /** One listener that tells all the others, or none: a provider streams only when someone listens. */
  onToken(onError: OnObserverError | undefined): TokenListener | undefined {
    if (!this.text && this.tokenListeners.length === 0) return undefined;
    const report = (error: unknown) => reportQuietly(onError, error, "onToken");
    return (text, source) => {
      this.text?.push(text);
      for (const listener of this.tokenListeners) {
        try {
          const result: unknown = listener(text, source);
          if (result instanceof Promise) result.catch(report);
        } catch (error) {
          report(error);
        }
      }
    };
  }

  eventStream(limit: number): Stream<ExecutionEvent> {
    const events = new Stream<ExecutionEvent>("eventStream", limit);
    this.observers.push({ name: "eventStream", onEvent: (event) => events.push(event) });
    this.events = events;
    return events;
  }

  textStream(limit: number): Stream<string> {
    this.text = new Stream<string>("textStream", limit);
    return this.text;
  }

  end(failure?: { error: unknown }): void {
    this.text?.end(failure);
    this.events?.end(failure);
  }
}
