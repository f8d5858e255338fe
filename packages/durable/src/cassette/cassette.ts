import {
  type ChatInvocation,
  type ChatTurn,
  checkOptions,
  is,
  type PlainToolMiddleware,
  type RunInvocation,
  type ThenaPlugin,
  type ToolInvocation,
  type ToolOutput,
} from "@thenajs/core";
import { INNER_PLUGINS } from "../placement.js";
import { isPath, toPath } from "../store/files.js";
import { copied, masked } from "./mask.js";
import { player } from "./player.js";
import { recorder } from "./recorder.js";

export interface CassetteOptions {
  file: string | URL;
  mode: "record" | "replay";
  /** `false` keeps what looks like a secret as it is. Give the same to the recording and to its replay. */
  redact?: false | undefined;
}

/** Records or plays a file, one track for each run. */
export interface Deck {
  setup?(): Promise<void>;
  start(inv: RunInvocation): Track;
}

interface Track {
  chat(inv: ChatInvocation, next: () => Promise<ChatTurn>): Promise<ChatTurn>;
  tool(inv: ToolInvocation, next: () => Promise<ToolOutput>): Promise<ToolOutput>;
  end(failed?: { error: unknown }): Promise<void>;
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
    mode: is.required(is.oneOf("record", "replay")),
    redact: is.oneOf(false),
  });
  const mask = options.redact === false ? copied : masked;
  const deck = (options.mode === "record" ? recorder : player)(toPath(options.file), mask);
  const tracks = new WeakMap<object, Track>();

  return {
    name: "cassette",
    before: INNER_PLUGINS,
    setup: () => deck.setup?.(),
    async run(inv, next) {
      const track = deck.start(inv);
      tracks.set(inv.run, track);
      const output = await next().catch(async (error) => {
        await track.end({ error });
        throw error;
      });
      await track.end();
      return output;
    },
    chat: (inv, next) => tracks.get(inv.run)?.chat(inv, next) ?? next(),
    tool: (inv, next) =>
      tracks.get(inv.run as object)?.tool(inv as ToolInvocation, next as () => Promise<ToolOutput>) ?? next(),
  };
}
