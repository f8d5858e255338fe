import type { Outcome } from "@thenajs/core";
import { outcomeFromStatus } from "../legacy/without-outcomes.js";
import { hasExpired, waitsOf } from "./data.js";
import type { Run, RunNode } from "./tree.js";

/** `unknown` means that the node was running when the connection broke, and no event has updated it since. */
type State = Outcome | "running" | "unknown" | "resumed" | "cut_off" | "sleeping" | "expired" | "stuck";

/** The look of each state, which names an icon and a `data-status`, and the word that the page uses for it. */
const STATES = {
  running: ["running", "running"],
  unknown: ["unknown", "not known"],
  completed: ["ok", "ok"],
  failed: ["error", "failed"],
  refused: ["error", "refused"],
  crashed: ["error", "crashed"],
  paused: ["waiting", "waiting"],
  resumed: ["resumed", "resumed"],
  cut_off: ["cancelled", "cut off"],
  sleeping: ["waiting", "sleeping"],
  expired: ["stopped", "expired"],
  stuck: ["error", "stuck"],
  stopped: ["stopped", "stopped"],
  cancelled: ["cancelled", "cancelled"],
  not_reached: ["cancelled", "not reached"],
} as const satisfies Record<State, [look: string, word: string]>;

/** A report is a file, so its `outcome` may be missing, or one that this page does not know. */
export function outcomeOf({ end }: RunNode): Outcome | undefined {
  if (!end) return undefined;
  return end.outcome && Object.hasOwn(STATES, end.outcome) ? end.outcome : outcomeFromStatus(end);
}

export function stateOf(node: RunNode): State {
  const { run, parent, data } = node;
  const outcome = outcomeOf(node);
  if (!outcome) return !run.cutOff ? "running" : run.resumedBy ? "cut_off" : "unknown";
  if (!parent && data.stuck === true) return "stuck";
  if (outcome !== "paused") return outcome;
  if (run.resumedBy) return "resumed";
  const waits = waitsOf(run).filter(({ toolCallId }) => !parent || toolCallId === data.toolCallId);
  if (waits.some(hasExpired)) return "expired";
  return waits.length > 0 && waits.every(({ isSleep }) => isSleep) ? "sleeping" : "paused";
}

export const statusOf = (node: RunNode) => STATES[stateOf(node)][0];
export const statusWord = (node: RunNode) => STATES[stateOf(node)][1];

/**
 * Whether an error began at this node. An error also fails the node's ancestors, but is counted only where it began.
 */
export function failsHere(node: RunNode): boolean {
  const passedOn = (child: RunNode) =>
    statusOf(child) === "error" && child.end?.error && child.end.error === node.end?.error;
  return statusOf(node) === "error" && !node.children.some(passedOn);
}

/** Whether anything in the run failed or was refused, or an interrupt such as a spent budget stopped it. */
export const wentWrong = ({ root }: Run) => root.total.errors > 0 || outcomeOf(root) === "stopped";

/** Whether the run as a whole failed or was stopped. One that recovered from an error did not. */
export const hasFailed = ({ root }: Run) => statusOf(root) === "error" || outcomeOf(root) === "stopped";
