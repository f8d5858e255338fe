import { readFile } from "node:fs/promises";
import type { ToolInvocation } from "@thenajs/core";
import { RunPaused } from "../errors.js";
import { toJson } from "../journal/values.js";
import { isFirstRecordingOf } from "../legacy/cassettes.js";
import { parseCassette, type RecordedRun } from "./format.js";
import { MASK, type Mask } from "./mask.js";
import type { Mode } from "./mode.js";
import { recordRun, saverOf } from "./recorder.js";
import { type Invocation, replayRun } from "./replayer.js";
import { isSameRun } from "./requests.js";
import { replaySentUntilDiverged } from "./sent.js";

/**
 * Replays each run as far as it matches its recording, and records the rest of it. It writes the whole cassette after
 * each run, so that a test need not dispose of its app.
 */
export function auto(file: string, masked: Mask): Mode {
  const runs: RecordedRun[] = [];
  const used = new Set<RecordedRun>();
  const save = saverOf(file, runs);

  return {
    async load() {
      const bytes = await readFile(file).catch((error) =>
        error.code === "ENOENT" ? undefined : Promise.reject(error),
      );
      for (const recorded of bytes ? parseCassette(bytes, file) : []) runs.push(recorded);
    },

    start(inv) {
      const recording = recordRun(inv, masked, save);
      const unused = runs.filter((recorded) => !used.has(recorded));
      const old =
        unused.find((recorded) => isSameRun(recorded, recording.recorded)) ??
        unused.find(isFirstRecordingOf(inv.input.prompt));
      used.add(recording.recorded);
      if (!old) {
        runs.push(recording.recorded);
        return recording;
      }

      used.add(old);
      const replay = replayRun(old, inv.run, file, masked);
      const progress = { hasDiverged: false };
      const deliverSent = replaySentUntilDiverged(old.sent ?? {}, masked, progress);
      const modeFor = (call: Invocation) => {
        if (replay.isMadeAgain(call)) return replay;
        progress.hasDiverged ||= !replay.succeeded(call);
        if (progress.hasDiverged && "args" in call && replay.replayedCalls().length) refuseMasked(call, file);
        return progress.hasDiverged ? recording : replay;
      };
      return {
        chat: (call, next) => modeFor(call).chat(call, next),
        noteWritten: recording.noteWritten,
        tool: (call, next) => modeFor(call).tool(call, next),
        deliverSent: (place, next) => recording.deliverSent(place, () => deliverSent(place, next)),
        async end(failed) {
          const replayed = replay.replayedCalls();
          // A run that has failed, as for want of a key, has not shown that a paid recording is out of date.
          if (failed && !(failed.error instanceof RunPaused && progress.hasDiverged)) return;
          if (!progress.hasDiverged && replayed.length === old.calls.length) return;
          const { calls } = recording.recorded;
          // A hook of a replayed call may have made one of that call's nested calls again.
          const madeAgain = new Set(calls.map(({ path }) => path));
          const kept = replayed.filter(({ path }) => !madeAgain.has(path));
          calls.unshift(...kept);
          runs[runs.indexOf(old)] = recording.recorded;
          await recording.end(failed);
        },
      };
    },
  };
}

/** A replayed reply or result has its secrets masked, and a real tool would take the mask for the value. */
function refuseMasked({ name, args, run }: ToolInvocation, file: string): void {
  if (!toJson(args).includes(MASK)) return;
  const message = `The run has left the cassette ${file}, and "${name}" would really run with a value that was replayed as ${MASK}. Record it again with mode: "record".`;
  run.abort(new Error(message));
  throw run.signal.reason;
}
