import { useVirtualizer } from "@tanstack/react-virtual";
import { type CSSProperties, useEffect, useRef } from "react";
import { captionOf } from "../model/badges.js";
import type { RunNode } from "../model/tree.js";
import { linkTo } from "../views/address.js";
import { itemLink } from "../views/focus.js";
import { NodeName } from "../views/node-parts.js";
import { isResult, type Row } from "./comparison.js";

const ROW_HEIGHT = 46;
const MAX_INDENT = 6;

/** The two trees side by side. */
export function Rows({ rows, selected, isPicked }: { rows: Row[]; selected: Row; isPicked: boolean }) {
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
  });
  // Scroll only when the selection changes, so that a new node does not move the list.
  useEffect(() => {
    // On a small screen the list is below the overview, which stays in view until the user picks a row.
    if (isPicked) scroller.current?.scrollIntoView({ block: "nearest" });
    list.scrollToIndex(rows.indexOf(selected));
  }, [selected.node, isPicked]);
  return (
    <div className="pairs" ref={scroller} data-items>
      <div style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, start }) => {
          const row = rows[index] as Row;
          const { a, b, node, differences } = row;
          const style = { top: start, "--depth": Math.min(node.depth, MAX_INDENT) } as CSSProperties;
          return (
            <a
              key={node.id}
              className="pair"
              href={linkTo({ at: node.id })}
              style={style}
              {...itemLink(row === selected)}
            >
              <Side node={a} />
              <Side node={b} />
              <span className="differences">
                {differences.map((difference) => (
                  <span key={difference} className={`badge ${isResult(difference) ? "warn" : "info"}`}>
                    {difference}
                  </span>
                ))}
              </span>
            </a>
          );
        })}
      </div>
    </div>
  );
}

function Side({ node }: { node?: RunNode }) {
  if (!node) return <span className="side missing" />;
  return (
    <span className="side" data-kind={node.kind}>
      <span className="title">
        <NodeName node={node} />
      </span>
      <span className="summary">{captionOf(node).summary}</span>
    </span>
  );
}
