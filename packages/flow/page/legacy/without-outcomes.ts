// Reads the reports of 69bfd14. Their nodes have a `status`, but neither `outcome` nor `attempts`.
import type { ExecutionEvent, LayerRecord, Outcome } from "@thenajs/core";
import type { RunNode } from "../model/tree.js";

export const lacksOutcome = ({ end }: RunNode) => !end?.outcome;

export function outcomeFromStatus({ status, errorName }: Pick<ExecutionEvent, "status" | "errorName">): Outcome {
  if (status !== "error") return "completed";
  return errorName === "RunPaused" ? "paused" : "failed";
}

/** Such a report does not tell a refusal from a failure. An error result from a layer that kept the call is a refusal. */
export function looksRefused(node: RunNode, outcome: Outcome | undefined, keptCall: LayerRecord | undefined): boolean {
  return lacksOutcome(node) && outcome === "failed" && keptCall !== undefined && node.data.output !== undefined;
}

/**
 * What such a report proves of the provider or tool, when no layer kept the call. An error may have come from a layer,
 * which proves "nothing". A layer may have replaced the result, which proves only that the target "ran".
 */
export function provenOfTarget({ data }: RunNode, outcome: Outcome | undefined, layers: LayerRecord[]) {
  if (outcome !== "completed" && data.output === undefined) return "nothing";
  return layers.some((layer) => layer.changed.includes("result")) ? "ran" : "outcome";
}
