import { readFile } from "node:fs/promises";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import {
  BudgetExceededError,
  type BudgetLimit,
  type ChatInvocation,
  messageOf,
  RunInterrupt,
  type ToolInvocation,
} from "@thenajs/core";
import { reviveError, reviveOutput } from "../journal/values.js";
import { ancestorsOf } from "../placement.js";
import { spentOn } from "../resume/ledger.js";
import type { Deck } from "./cassette.js";
import { diff } from "./diff.js";
import { MASK, type Mask } from "./mask.js";
import { requestsWith } from "./requests.js";
import { parseTape, type Request, type Take, type TapedRun } from "./tape.js";

const RECORD_AGAIN = 'If that is meant, record it again with mode: "record".';
const MASKED = `If nothing has changed, a schema or hook may have tripped on a value that was replayed as ${MASK}. If that is no secret, give the cassette redact: false.`;
/** How long a call that was aborted on the tape waits to be aborted again. */
const ABORT_MS = 5000;

export function player(file: string, masked: Mask): Deck {
  const { chatRequest, toolRequest } = requestsWith(masked);
  let runs: TapedRun[] = [];

  return {
    async setup() {
      const bytes = await readFile(file).catch((cause) => {
        throw new Error(`Cannot read the cassette (${messageOf(cause)}). Make it with mode: "record".`, { cause });
      });
      runs = parseTape(bytes, file);
    },

    start({ input, run }) {
      // A prompt that the tape does not have gets the next run on it, and so a diff.
      const prompt = masked(input.prompt);
      const index = runs.findIndex((taped) => taped.prompt === prompt);
      const [taped] = runs.splice(Math.max(index, 0), 1);
      if (!taped) throw new Error(`The cassette ${file} has no run left to replay. ${RECORD_AGAIN}`);
      const left = new Map(taped.calls.map((take) => [take.path, take]));
      const inside = new Map<string, Take[]>();
      for (const take of taped.calls) {
        for (const path of ancestorsOf(take.path).filter((above) => left.has(above))) {
          if (!inside.get(path)?.push(take)) inside.set(path, [take]);
        }
      }
      /** Calls that were nested in a replayed one. Only those of its hooks will come. */
      const skipped = new Map<string, Take>();

      /** Aborts the run too, so that no tool or step in between can catch the error and go on. */
      function mismatch(what: string): Error {
        const hint = JSON.stringify(taped?.calls.map(({ turn, output }) => turn ?? output)).includes(MASK)
          ? `\n${MASKED}`
          : "";
        const error = new Error(`The run has left the cassette ${file}: ${what}\n${RECORD_AGAIN}${hint}`);
        run.abort(error);
        return error;
      }

      function spend({ path, agent, attempts = 1, turn }: Take): void {
        const calls = agent === undefined ? { toolCalls: attempts } : { chatCalls: attempts };
        run.spend({ ...calls, ...(turn && attempts ? spentOn(turn) : {}) }, path);
        left.delete(path);
      }

      async function play(inv: ChatInvocation | ToolInvocation, request: Request) {
        const { path } = inv;
        const take = left.get(path) ?? skipped.get(path);
        if (!take) throw mismatch(`it has no call at ${path}.`);
        const changes = diff(take.request, request);
        if (changes) throw mismatch(`the call at ${path} has changed (- recorded, + now).\n${changes}`);

        inv.meta({ cassette: "replayed" });
        for (const played of [take, ...(inside.get(path) ?? [])].filter((one) => left.has(one.path))) {
          spend(played);
          if (played !== take) skipped.set(played.path, played);
        }
        if (take.aborted) {
          await sleep(ABORT_MS, 0, { signal: inv.signal });
          throw mismatch(`the call at ${path} was aborted when it was recorded, and now is not.`);
        }
        if (!take.error) return take;
        // First let other branches get as far as they did.
        await nextTurn();
        if (!take.interrupt) throw reviveError(take.error, take.agent !== undefined && take.attempts !== 0);
        const { limit, message } = take.error;
        throw limit ? new BudgetExceededError(limit as BudgetLimit, message) : new RunInterrupt(message);
      }

      return {
        async chat(inv) {
          const { usage: _spentThen, ...turn } = (await play(inv, chatRequest(inv))).turn as Required<Take>["turn"];
          return turn;
        },
        tool: async (inv) => reviveOutput((await play(inv, toolRequest(inv))).output as Required<Take>["output"]),
        async end(failed) {
          const missed = !failed && [...left.values()].find((take) => !take.aborted);
          if (missed) throw mismatch(`it ended without the call at ${missed.path}.`);
        },
      };
    },
  };
}
