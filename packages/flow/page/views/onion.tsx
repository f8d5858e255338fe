import type { AttemptRecord, LayerRecord, Outcome } from "@thenajs/core";
import type { ReactNode } from "react";
import { lacksOutcome, provenOfTarget } from "../legacy/without-outcomes.js";
import { amount } from "../model/data.js";
import { duration, line } from "../model/format.js";
import { isSlow, type Onion, onionOf } from "../model/onion.js";
import type { RunNode } from "../model/tree.js";
import { Icon } from "./icon.js";

type Look = [tone: string, did: string];

/** For the ring in which a call or an attempt ended. */
const ENDINGS: Partial<Record<Outcome, Look>> = {
  completed: ["good", "answered"],
  failed: ["bad", "failed"],
  refused: ["bad", "refused"],
  crashed: ["bad", "crashed"],
  paused: ["warn", "paused"],
  cancelled: ["", "cancelled"],
};
const lookOf = (outcome?: Outcome): Look => (outcome && ENDINGS[outcome]) ?? ["warn", "stopped"];

/** For a layer in which the call did not end. */
function lookOfUnsettled({ threw, calledNext, changed }: LayerRecord): Look {
  if (threw) return ["warn", "threw"];
  if (!calledNext) return ["warn", "held it"];
  return changed.length > 0 ? ["info", `changed ${line(changed.join(", "))}`] : ["", "passed on"];
}

/** The layers as rings around the call's attempts, outermost first. */
export function OnionView({ node }: { node: RunNode }) {
  const onion = onionOf(node);
  const { layers, settledBy, outcome } = onion;

  const wrap = (inside: ReactNode, layer: LayerRecord) => {
    const settled: Look = !node.parent && layer.threw && outcome === "failed" ? ["bad", "threw"] : lookOf(outcome);
    const [tone, did] = layer === settledBy ? settled : lookOfUnsettled(layer);
    return (
      <div className={`ring ${tone}`}>
        <div className="layer">
          <span className="name">{line(layer.plugin)}</span>
          <span className="did">{did}</span>
          <span className={isSlow(layer, node) ? "time slow" : "time"}>{duration(amount(layer.selfMs))}</span>
        </div>
        {inside}
      </div>
    );
  };
  const attemptRing = ({ name, outcome, durationMs, error }: AttemptRecord, index: number) => (
    // The error that ended the call has a section of its own.
    <Centre
      key={index}
      node={node}
      name={name}
      look={lookOf(outcome)}
      ms={durationMs}
      error={error === node.end?.error ? undefined : error}
    />
  );
  const centre = node.end?.attempts?.map(attemptRing) ?? (
    <Centre node={node} name={node.data.model ?? node.name} {...withoutAttempts(node, onion)} />
  );
  return layers.reduceRight<ReactNode>(wrap, centre);
}

function Centre({
  node,
  name,
  look: [tone, did],
  ms,
  error,
}: {
  node: RunNode;
  name: unknown;
  look: Look;
  ms?: number;
  error?: string;
}) {
  return (
    <div className={`ring centre ${tone}`}>
      <div className="layer">
        <Icon name={node.kind} />
        <span className="name">{line(name)}</span>
        <span className="did">{did}</span>
        {ms !== undefined && <span className="time">{duration(ms)}</span>}
      </div>
      {error !== undefined && <p className="hint">{line(error, 300)}</p>}
    </div>
  );
}

/** A call without attempts reached nothing, unless its report lists no attempts at all. */
function withoutAttempts(node: RunNode, { layers, settledBy, outcome, centreMs }: Onion): { look: Look; ms?: number } {
  // The centre of the root's onion is the run's steps, which have nodes of their own.
  if (!node.parent && layers.every((layer) => layer.calledNext)) return { look: ["", "ran"], ms: centreMs };
  if (settledBy || !lacksOutcome(node)) return { look: ["unreached", "not reached"] };
  const looks: Record<ReturnType<typeof provenOfTarget>, Look> = {
    nothing: ["", ""],
    ran: ["", "ran"],
    outcome: lookOf(outcome),
  };
  return { look: looks[provenOfTarget(node, outcome, layers)], ms: centreMs };
}
