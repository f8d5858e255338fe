import { mkdir, rename, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { type ChatInvocation, RunInterrupt, type ToolInvocation } from "@thenajs/core";
import { saveError, saveOutput } from "../journal/values.js";
import type { Deck } from "./cassette.js";
import type { Mask } from "./mask.js";
import { requestsWith } from "./requests.js";
import { formatTape, type Take, type TapedRun } from "./tape.js";

/** Writes the whole tape after each run, so that a test need not dispose of its app. */
export function recorder(file: string, masked: Mask): Deck {
  const { chatRequest, toolRequest } = requestsWith(masked);
  const runs: TapedRun[] = [];
  let saving: Promise<unknown> = Promise.resolve();

  async function save(): Promise<void> {
    const draft = `${file}.${process.pid}.draft`;
    await mkdir(dirname(file), { recursive: true });
    await writeFile(draft, formatTape(runs));
    await rename(draft, file);
  }

  return {
    start({ input }) {
      const calls: Take[] = [];
      const interrupts = new Map<Take, RunInterrupt>();
      runs.push({ prompt: masked(input.prompt), calls });

      async function record<Result>(
        inv: ChatInvocation | ToolInvocation,
        given: Pick<Take, "agent" | "request">,
        next: () => Promise<Result>,
        outcomeOf: (result: Result) => Partial<Take>,
      ): Promise<Result> {
        const take: Take = { path: inv.path, ...given, attempts: undefined, aborted: true };
        let attempts = 0;
        calls.push(take);
        inv.meta({ cassette: "recorded" });
        inv.beforeExecute(() => void attempts++);
        try {
          const result = await next();
          Object.assign(take, outcomeOf(result), { aborted: undefined });
          return result;
        } catch (error) {
          if (error instanceof RunInterrupt) interrupts.set(take, error);
          else if (inv.ctx.signal.aborted) throw error;
          Object.assign(take, { error: masked(saveError(error)), aborted: undefined });
          throw error;
        } finally {
          if (attempts !== 1) take.attempts = attempts;
        }
      }

      return {
        chat: (inv, next) =>
          record(inv, { agent: inv.agent.name, request: chatRequest(inv) }, next, (turn) => ({ turn: masked(turn) })),
        tool: (inv, next) =>
          record(inv, { request: toolRequest(inv) }, next, ({ error, ...output }) => ({
            output: {
              ...saveOutput(inv.name, masked(output)),
              ...(error !== undefined && { error: masked(saveError(error)) }),
            },
          })),
        async end(failed) {
          // The others were those of nested runs, to whose callers they are ordinary errors.
          for (const [take, error] of interrupts) if (error === failed?.error) take.interrupt = true;
          saving = saving.then(save, save);
          await saving;
        },
      };
    },
  };
}
