import { count, dollars, duration } from "../model/format.js";
import { sumOverParts } from "../model/parts.js";
import { durationOf } from "../model/runs.js";
import type { Run, RunNode } from "../model/tree.js";

const countOf = (run: Run, counts: (node: RunNode) => unknown) => run.nodes.filter(counts).length;

// A resume replays the calls of the run that paused, so its own tree has them all.
const FIGURES: [name: string, read: (run: Run) => number, format: (value: number) => string][] = [
  ["Model calls", (run) => countOf(run, ({ kind }) => kind === "chat"), count],
  ["Tool calls", (run) => countOf(run, ({ kind }) => kind === "tool"), count],
  ["Errors", ({ root }) => root.total.errors, count],
  ["Tokens", (run) => sumOverParts(run, ({ total }) => total.tokens), count],
  ["Cost", (run) => sumOverParts(run, ({ total }) => total.costUsd), dollars],
  ["Time", (run) => sumOverParts(run, durationOf), duration],
];

export function Totals({ a, b }: { a: Run; b: Run }) {
  const [unsentA, unsentB] = [a, b].map((run) => countOf(run, ({ data }) => data.unsent));
  return (
    <>
      <dl className="changes">
        {FIGURES.map(([name, read, format]) => {
          const [ofA, ofB] = [read(a), read(b)];
          // Sums of the same costs in another order differ in their last digits.
          const change = Number((ofB - ofA).toFixed(9));
          return (
            <div key={name}>
              <dt>{name}</dt>
              <dd>
                {format(ofA)} → {format(ofB)}
              </dd>
              <dd className={change === 0 ? "hint" : "change"}>
                {change === 0 ? "same" : `${change > 0 ? "+" : "−"}${format(Math.abs(change))}`}
              </dd>
            </div>
          );
        })}
      </dl>
      {Boolean(unsentA || unsentB) && (
        <p className="hint">
          Model calls that a plugin answered, as a cassette or a cache does, add no tokens or cost: {unsentA} in A and{" "}
          {unsentB} in B.
        </p>
      )}
    </>
  );
}
