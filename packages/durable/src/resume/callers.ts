import type { ToolInvocation, ToolOutput } from "@thenajs/core";
import { isInside, parentPaths } from "@thenajs/core/plugin";
import { callsIn } from "../journal/call-records.js";
import type { Parts } from "./parts.js";

const TOOK_ANOTHER_WAY =
  "This call was interrupted, and took another way when it was run again. So it was stopped, with no new effect.";
const OUTCOMES: Record<string, string> = {
  done: "was made",
  failed: "gave an error",
  unknown: "has an unknown outcome",
  running: "has an unknown outcome",
};
const MAX_ARGUMENT_CHARS = 500;

const shortened = (text: string) => (text.length > MAX_ARGUMENT_CHARS ? `${text.slice(0, MAX_ARGUMENT_CHARS)}…` : text);

/**
 * The tools that a resume has entered again, to replay the calls that they made with `ctx.callTool()`. If such a tool makes
 * other calls now, no deploy can cure that, since a model wrote its script. So the tool fails, and the run goes on.
 */
export class Callers {
  /** By path. */
  readonly #running = new Map<string, AbortController>();

  constructor(private readonly parts: Parts) {}

  async enter(inv: ToolInvocation, next: () => Promise<ToolOutput>): Promise<ToolOutput> {
    const { replay } = this.parts;
    const { path } = inv;
    if (!replay.awaitsCallOf(path)) return next();
    const stop = new AbortController();
    this.#running.set(path, stop);
    try {
      const output = await inv.attempt(next, { signal: stop.signal });
      if (!replay.awaitsCallOf(path)) return output;
    } catch (error) {
      if (!stop.signal.aborted) throw error;
    } finally {
      this.#running.delete(path);
    }
    inv.meta({ diverged: true });
    return { content: [TOOK_ANOTHER_WAY, ...this.#effectsInside(path)].join("\n"), isError: true };
  }

  /** Stops the innermost tool that should have made the call at `missed`. Returns false if there is none. */
  stopCallerOf(missed: string): boolean {
    const path = parentPaths(missed).findLast((parent) => this.#running.has(parent));
    this.#running.get(path ?? "")?.abort();
    return path !== undefined;
  }

  #effectsInside(outer: string): string[] {
    const { lines, standing, store } = this.parts.journal.log;
    const effects = callsIn([...lines], { standing, now: store.lastNow(), isHeld: false })
      .filter(({ path, readOnly, outcome }) => isInside(path, outer) && !readOnly && OUTCOMES[outcome])
      .map(({ name, written, outcome }) => `- ${name}(${shortened(JSON.stringify(written))}) ${OUTCOMES[outcome]}.`);
    return effects.length ? ["Before that, it had made these calls:", ...effects] : [];
  }
}
