import { isCall } from "./data.js";
import type { RunNode } from "./tree.js";

/** The nodes that the user folded (true) or unfolded (false), by node id. */
export type Folds = ReadonlyMap<string, boolean>;

/** The children of a call or a function step are a nested run, so such a node is folded until the user unfolds it. */
export function isFolded(node: RunNode, folds: Folds): boolean {
  return node.children.length > 0 && (folds.get(node.id) ?? (isCall(node) || node.kind === "step"));
}

/** The nodes that no fold hides, in reading order. */
export function unfoldedNodes(node: RunNode, folds: Folds, into: RunNode[] = []): RunNode[] {
  into.push(node);
  if (!isFolded(node, folds)) for (const child of node.children) unfoldedNodes(child, folds, into);
  return into;
}
