import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@thenajs/core";
import type { RunInput } from "run";
import type { ScriptCalls } from "./calls.js";
import { type Ending, type Setting, type Step, sourceOf } from "./guest.js";

export interface Limits {
  timeoutMs: number;
  memoryBytes: number;
  maxCalls: number;
}

const NO_LIMIT = 2 ** 31 - 1;
const MAX_STEP_BYTES = 16 * 2 ** 20;
/** Scripts that wait for their sub-agents' scripts could hold every thread, so the wait for one must end. */
const MAX_QUEUE_MS = 60_000;

const TOO_LONG = "It computed for too long. Look for an endless loop, or do less.";

/** Runs a script in QuickJS, in a worker thread, until it ends or no result can come that would let it go on. */
export async function runScript(
  code: string,
  setting: Setting,
  calls: ScriptCalls,
  { timeoutMs, memoryBytes, maxCalls }: Limits,
  signal: AbortSignal,
): Promise<Ending> {
  signal.throwIfAborted();
  const stop = new AbortController();
  const follow = () => stop.abort(signal.reason);
  signal.addEventListener("abort", follow);
  // The library's own time limit would count the time that tools take.
  const clock = stopwatch(timeoutMs, () => stop.abort(new Error(TOO_LONG)));
  let ending: Ending | undefined;

  async function step(json: string) {
    clock.pause();
    try {
      const said: Step = JSON.parse(json);
      ending = said.ending;
      await calls.start(said.calls);
      // A script that has returned may still have chains that it did not await. One that has failed gets no more results.
      const call = ending && "error" in ending ? undefined : await calls.nextEnded();
      if (call?.fatal) throw new Error(call.fatal);
      if (!call?.output) return undefined;
      const { content, isJson, isError, denied = false } = call.output;
      return { id: call.id, content, isJson, isError, denied };
    } catch (error) {
      // A script could catch a host's error, but not an abort.
      stop.abort(error);
    } finally {
      clock.start();
    }
  }

  try {
    await runInTurn({
      source: sourceOf(code, { ...setting, maxCalls }),
      hostFunctions: { host: { tick: clock.start, step } },
      abortSignal: stop.signal,
      limits: {
        memoryLimitBytes: memoryBytes,
        maxHostFunctionArgumentsBytes: MAX_STEP_BYTES,
        maxInFlightBridgeRequests: 1,
        // The library would print this on the server's terminal.
        maxConsoleOutputBytes: 1,
        timeoutMs: NO_LIMIT,
        maxBridgeRequests: NO_LIMIT,
        maxHostFunctionOutputBytes: NO_LIMIT,
        maxContinuationBytes: NO_LIMIT,
      },
    });
    ending ??= { error: "It waits for a promise that nothing will settle." };
  } catch (error) {
    // A script's own errors come through the guest, so this one is from parsing it.
    const isUnreadable = !stop.signal.aborted && Object(error).name === "SyntaxError";
    const cause = isUnreadable ? "It is not valid JavaScript, which has no type annotations: " : "";
    ending = { error: cause + messageOf(stop.signal.reason ?? error) };
  } finally {
    clock.end();
    signal.removeEventListener("abort", follow);
  }
  if (!("error" in ending)) return ending;
  // The library also stops a script after about 100 million loop turns and calls.
  if (/InternalError: interrupted$/.test(ending.error)) return { error: TOO_LONG };
  // With no memory left for an error, QuickJS throws null.
  if (!/InternalError: out of memory$|^It threw null$/.test(ending.error)) return ending;
  return { error: `It ran out of memory, at the limit of ${memoryBytes} bytes. Work on less data at a time.` };
}

/** Calls `onOver` once it has run for `ms` in all. */
function stopwatch(ms: number, onOver: () => void) {
  let [left, startedAt, hasEnded] = [ms, 0, false];
  let timer: NodeJS.Timeout | undefined;
  function start(): void {
    if (timer || hasEnded) return;
    startedAt = performance.now();
    timer = setTimeout(onOver, Math.max(left, 0));
  }
  function pause(): void {
    if (timer) left -= performance.now() - startedAt;
    clearTimeout(timer);
    timer = undefined;
  }
  function end(): void {
    hasEnded = true;
    pause();
  }
  return { start, pause, end };
}

/** Resolves when the last script in the queue has got a thread, or has given up. */
let queue = Promise.resolve();

/** The library refuses a script while all its threads are busy, so scripts wait here, in the order in which they came. */
async function runInTurn(input: RunInput<string>): Promise<unknown> {
  // Loaded on first use, as it holds a megabyte of WebAssembly.
  const { run, RunConcurrencyError } = await import("run");
  const deadline = performance.now() + MAX_QUEUE_MS;
  async function start() {
    while (performance.now() < deadline) {
      const running = run(input);
      const refusal = await Promise.race([running.catch((error) => error), setImmediate()]);
      if (!(refusal instanceof RunConcurrencyError)) return { running };
      await sleep(20);
    }
    throw new Error("It did not start, as the server is busy with other scripts. Try again later.");
  }
  const starting = queue.then(start);
  queue = starting.then(ignore, ignore);
  return (await starting).running;
}

const ignore = () => {};
