// The server and the page both forget runs by these rules.
import type { ExecutionEvent } from "@thenajs/core";

/** How likely someone is to come looking for a run. Runs of less worth are forgotten first. */
export const WORTH = { succeeded: 0, recovered: 1, paused: 2, failed: 3 };

/** This share of the room goes to the newest runs, whatever their worth. */
export const NEWEST_SHARE = 0.5;

/** A run is worth as much as the most worthy of its end events. */
export function worthOf({ parentId, status, outcome, data }: ExecutionEvent): number {
  const wentWrong = status === "error" && outcome !== "cancelled" && outcome !== "not_reached";
  if (parentId !== undefined) return wentWrong ? WORTH.recovered : WORTH.succeeded;
  if (wentWrong && outcome !== "paused") return WORTH.failed;
  // A resume is kept as long as the run that paused, which would otherwise seem to be waiting still.
  return outcome === "paused" || data?.resumed ? WORTH.paused : WORTH.succeeded;
}
