import type { ReportNode } from "@thenajs/core";

/** Gives a node of a version 1 report today's names. That version calls a branch a step, and a swapped tool "provider". */
export function fromVersion1(node: ReportNode): ReportNode {
  const { kind, data = {}, outcome } = node;
  // Branches came with outcomes. In a report without those, `case` is a step's own meta.
  const hasCase = typeof data.case === "string" || data.case === null;
  if (kind === "step" && hasCase && outcome !== undefined) return { ...node, kind: "branch" };
  if (kind !== "tool" || !Array.isArray(data.layers)) return node;
  const renamed = (part: unknown) => (part === "provider" ? "tool" : part);
  const layers = data.layers.map((layer) =>
    Array.isArray(layer?.changed) ? { ...layer, changed: layer.changed.map(renamed) } : layer,
  );
  return { ...node, data: { ...data, layers } };
}
