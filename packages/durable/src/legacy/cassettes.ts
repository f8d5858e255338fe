// Reads the recordings of 69bfd14. They lack `repairable`, keep only the prompt of a run, and have another masking.
import type { ChatTurn } from "@thenajs/core";
import { maskingWith } from "../cassette/mask.js";
import { firstMask } from "./first-mask.js";

interface Recording {
  prompt: string;
  repairable?: true;
  calls: { turn?: ChatTurn }[];
}

export const maskedAsAtFirst = maskingWith(firstMask);

/** 69bfd14 repaired no arguments, so a replay of its replies must not either. */
export function withoutRepairs<Run extends Recording>(run: Run): Run {
  if (!run.repairable) for (const { turn } of run.calls) if (turn) turn.asWritten = true;
  return run;
}

export const isFirstRecordingOf = (prompt: string) => (run: Recording) =>
  !run.repairable && run.prompt === maskedAsAtFirst(prompt);
