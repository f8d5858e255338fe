import type { LayerRecord, Outcome } from "@thenajs/core";
import { looksRefused } from "../legacy/without-outcomes.js";
import { amount, isCall, layersOf } from "./data.js";
import { partsOf } from "./parts.js";
import { outcomeOf } from "./status.js";
import type { Run, RunNode } from "./tree.js";

/** A layer is slow when its time is both noticeable and a large share of its node's duration. */
const SLOW_MS = 50;
const SLOW_SHARE = 0.2;

export const isSlow = ({ selfMs }: LayerRecord, { end }: RunNode) =>
  selfMs >= Math.max(SLOW_MS, SLOW_SHARE * amount(end?.durationMs));

export interface Onion {
  layers: LayerRecord[];
  /** The layer that answered or refused the call, crashed, or held the call when the run ended. */
  settledBy?: LayerRecord;
  /** How the call ended. */
  outcome: Outcome | undefined;
  /** The call's duration minus the time spent in its layers. */
  centreMs: number;
}

const threw = (layer: LayerRecord) => layer.threw;
const kept = (layer: LayerRecord) => layer.answered || !layer.calledNext;

/** Two layers may have one name, as two timeouts do. The one that refused has left a mark on the call. */
function refuserOf({ data }: RunNode, layers: LayerRecord[]): LayerRecord | undefined {
  const named = layers.filter(({ plugin }) => plugin === data.refusedBy);
  return named.findLast((layer) => layer.threw || layer.changed.includes("result")) ?? named.at(-1);
}

function settlerOf(node: RunNode, layers: LayerRecord[]): LayerRecord | undefined {
  const outcome = outcomeOf(node);
  // A layer whose throw another layer caught has not answered.
  if (outcome === "completed") return layers.findLast((layer) => layer.answered || (kept(layer) && !layer.threw));
  // The root has one attempt, so the outermost throw is what ended it. A call may have been tried again after a throw.
  if (!isCall(node)) return layers.find(threw) ?? layers.findLast(kept);
  if (outcome === "crashed") return layers.findLast(threw);
  return layers.findLast(kept) ?? (outcome === "paused" ? layers.findLast(threw) : undefined);
}

export function onionOf(node: RunNode): Onion {
  const layers = layersOf(node);
  const inLayers = layers.reduce((sum, layer) => sum + amount(layer.selfMs), 0);
  const outcome = outcomeOf(node);
  return {
    layers,
    settledBy: refuserOf(node, layers) ?? settlerOf(node, layers),
    outcome: looksRefused(node, outcome, layers.findLast(kept)) ? "refused" : outcome,
    centreMs: Math.max(0, amount(node.end?.durationMs) - inLayers),
  };
}

export interface PluginTotal {
  plugin: string;
  calls: number;
  answered: number;
  refused: number;
  changed: number;
  selfMs: number;
  savedTokens: number;
  savedCostUsd: number;
}

/** What each plugin did in these runs. A call's savings go to the layer that answered it. */
export function pluginTotals(runs: Iterable<Run>): PluginTotal[] {
  const totals = new Map<string, PluginTotal>();
  for (const node of [...runs].flatMap(partsOf).flatMap((run) => run.nodes)) {
    const { layers, settledBy, outcome } = onionOf(node);
    for (const layer of layers) {
      const total = totals.get(layer.plugin) ?? emptyTotal(layer.plugin);
      totals.set(layer.plugin, total);
      if (isCall(node)) total.calls++;
      total.selfMs += amount(layer.selfMs);
      if (layer !== settledBy) {
        total.changed += layer.changed.length > 0 ? 1 : 0;
      } else if (outcome === "completed" || outcome === "refused") {
        total[outcome === "completed" ? "answered" : outcome]++;
        total.savedTokens += amount(node.data.savedTokens);
        total.savedCostUsd += amount(node.data.savedCostUsd);
      }
    }
  }
  // Sort by name. The order in which plugins first appear depends on the runs, so rows would otherwise jump about.
  return [...totals.values()].sort((a, b) => a.plugin.localeCompare(b.plugin));
}

function emptyTotal(plugin: string): PluginTotal {
  return { plugin, calls: 0, answered: 0, refused: 0, changed: 0, selfMs: 0, savedTokens: 0, savedCostUsd: 0 };
}
