import type { ExecutionEvent } from "./event.js";
import { type Mask, maskingOnce, maskSecrets } from "./mask.js";
import { MessageNumbers } from "./message-numbers.js";
import { ToolNumbers } from "./tool-numbers.js";

export type OnObserverError = (error: unknown, pluginName: string) => void;
export type Redact = false | ((text: string) => string);

export interface Observer {
  name: string;
  onEvent?(event: ExecutionEvent): unknown;
}

/** Calls an observer's code. What that throws or rejects with goes to `onObserverError`, and never to the run. */
export function isolate(name: string, onError: OnObserverError | undefined, code: () => unknown): void {
  const report = (error: unknown) => onError && isolate(name, undefined, () => onError(error, name));
  try {
    const result = code();
    if (result instanceof Promise) result.catch(report);
  } catch (error) {
    report(error);
  }
}

export function maskOf(redact: Redact | undefined, onError: OnObserverError | undefined): Mask {
  if (!redact) return redact === false ? undefined : maskSecrets;
  return (text) => {
    let masked = "[redacted]";
    isolate("redact", onError, () => (masked = maskSecrets(redact(text))));
    return masked;
  };
}

/** The observers of one run. It sends them events, and remembers which messages they already have. */
export class Observation {
  readonly messages = new MessageNumbers();
  /** Numbered apart, because observers expect every number of `messages` to come with a request that was sent. */
  readonly unsentMessages = new MessageNumbers();
  readonly mask: Mask;
  #tools: ToolNumbers | undefined;

  constructor(
    readonly runId: string,
    private readonly observers: readonly Observer[],
    readonly wantsLayers: boolean,
    mask: Mask,
    private readonly onError: OnObserverError | undefined,
    readonly abortedByCaller: () => boolean,
  ) {
    // A `redact` function may answer differently each time, so it is always asked.
    this.mask = mask === maskSecrets ? maskingOnce() : mask;
  }

  get tools(): ToolNumbers {
    this.#tools ??= new ToolNumbers();
    return this.#tools;
  }

  emit(event: ExecutionEvent): void {
    for (const observer of this.observers) isolate(observer.name, this.onError, () => observer.onEvent?.(event));
  }

  masked(text: string): string {
    return this.mask ? this.mask(text) : text;
  }
}
