import { checkOptions, is, type PlainToolMiddleware, type RunContext, type ThenaPlugin } from "@thenajs/core";
import { plainTool } from "@thenajs/core/plugin";
import { isPath, toPath } from "../paths.js";
import { auto } from "./auto.js";
import { copied, masked } from "./mask.js";
import type { CassetteRun } from "./mode.js";
import { replayer } from "./replayer.js";

export interface CassetteOptions {
  file: string | URL;
  /** "auto" replays the runs that match, and records the rest. */
  mode: "record" | "replay" | "auto";
  /** `false` turns off the masking of secrets. Use the same value to record and to replay. */
  redact?: false | undefined;
}

/**
 * Records an app's model calls and tool runs to a file, or replays them from it with no model and no tool.
 *
 * @example
 * await app.use(cassette({ file: "test/release.json", mode: process.env.RECORD ? "record" : "replay" }));
 */
export function cassette(options: CassetteOptions): ThenaPlugin & { tool: PlainToolMiddleware } {
  checkOptions("cassette()", options, {
    file: is.required(isPath),
    mode: is.required(is.oneOf("record", "replay", "auto")),
    redact: is.oneOf(false),
  });
  const mask = options.redact === false ? copied : masked;
  const mode = (options.mode === "replay" ? replayer : auto)(toPath(options.file), mask);
  const runs = new WeakMap<RunContext, CassetteRun>();

  return {
    name: "cassette",
    outermost: true,
    // "record" is "auto" with nothing to replay, so it does not read the file.
    setup: () => (options.mode === "record" ? undefined : mode.load()),
    async run(inv, next) {
      const cassetteRun = mode.start(inv);
      runs.set(inv.run, cassetteRun);
      const output = await next().catch(async (error) => {
        await cassetteRun.end({ error });
        throw error;
      });
      await cassetteRun.end();
      return output;
    },
    chat: (inv, next) => runs.get(inv.run)?.chat(inv, next) ?? next(),
    deliverSent: (inv, next) => runs.get(inv.run)?.deliverSent(inv, next) ?? next(),
    validateCall(inv, next) {
      runs.get(inv.run)?.noteWritten?.(inv);
      return next();
    },
    tool: plainTool((inv, next) => runs.get(inv.run)?.tool(inv, next) ?? next()),
  };
}
