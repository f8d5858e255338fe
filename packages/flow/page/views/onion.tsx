import type { LayerRecord } from "@thenajs/core";
import type { ReactNode } from "react";
import { amount } from "../model/data.js";
import { duration, line } from "../model/format.js";
import { onionOf } from "../model/onion.js";
import type { RunNode } from "../model/runs.js";
import { Icon } from "./icon.js";

/** The layers as rings around the call, outermost first. */
export function OnionView({ node }: { node: RunNode }) {
  const { layers, settledBy, outcome, centreMs } = onionOf(node);
  const failed = outcome !== "answered";

  const centre = (
    <div className={`ring centre ${settledBy ? "unreached" : failed ? "bad" : "good"}`}>
      <div className="layer">
        <Icon name={node.kind} />
        <span className="name">{line(node.data.model ?? node.name)}</span>
        <span className="did">{settledBy ? "not reached" : failed ? "failed" : "answered"}</span>
        {!settledBy && <span className="time">{duration(centreMs)}</span>}
      </div>
    </div>
  );
  const wrap = (inside: ReactNode, layer: LayerRecord) => {
    const tone = layer === settledBy ? (failed ? "bad" : "good") : layer.changed.length > 0 ? "info" : "";
    const passed = layer.changed.length > 0 ? `changed ${line(layer.changed.join(", "))}` : "passed on";
    return (
      <div className={`ring ${tone}`}>
        <div className="layer">
          <span className="name">{line(layer.plugin)}</span>
          <span className="did">{layer === settledBy ? outcome : passed}</span>
          <span className="time">{duration(amount(layer.selfMs))}</span>
        </div>
        {inside}
      </div>
    );
  };
  return layers.reduceRight(wrap, centre);
}
