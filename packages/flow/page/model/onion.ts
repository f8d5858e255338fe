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

export function onionOf(node: RunNode): Onion {
  const layers = layersOf(node);
  const inLayers = layers.reduce((sum, layer) => sum + amount(layer.selfMs), 0);
  const outcome = outcomeOf(node);
  const keptCall = layers.findLast((layer) => layer.answered || !layer.calledNext);
  // A call may have been tried again after a throw. The root has one attempt, so the outermost throw is what ended it.
  const thrower = isCall(node)
    ? outcome === "crashed" && layers.findLast(threw)
    : outcome !== "completed" && layers.find(threw);
  // Two layers may have one name, as two quotas do.
  const named = layers.filter(({ plugin }) => plugin === node.data.refusedBy);
  const refuser = named.findLast(threw) ?? named.at(-1);
  return {
    layers,
    settledBy: refuser ?? (thrower || (outcome === "crashed" ? undefined : keptCall)),
    outcome: looksRefused(node, outcome, keptCall) ? "refused" : outcome,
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
