import { type ReactNode, useEffect, useMemo } from "react";
import { line, timeOfDay } from "../model/format.js";
import type { Runs } from "../model/runs.js";
import { outcomeOf } from "../model/status.js";
import { tagsOf } from "../model/tags.js";
import type { Run } from "../model/tree.js";
import { goTo, linkTo, useAddress } from "../views/address.js";
import { useKeys } from "../views/keys.js";
import { Comparison, firstDifference, isResult, type Row } from "./comparison.js";
import { counterpartsOf } from "./counterparts.js";
import { RowDetails } from "./row-details.js";
import { Rows } from "./rows.js";
import { Totals } from "./totals.js";

/** Compares the run on screen, B, with another one, A. */
export function CompareView({ run, runs }: { run: Run; runs: Runs }) {
  const { base } = useAddress();
  const others = counterpartsOf(run, runs.all);
  const a = base === undefined ? others[0] : runs.nodes.get(base)?.run;
  // Put both runs in the address, so that a link shows this pair whatever runs come later.
  useEffect(() => {
    if (a && base === undefined) goTo({ node: run.root.id, base: a.root.id });
  }, [a, base]);

  const choices = a && !others.includes(a) ? [a, ...others] : others;
  const picker = (
    <div className="picker">
      <label>
        <b>A</b>
        <select aria-label="Run A" value={a?.root.id ?? ""} onChange={({ target }) => goTo({ base: target.value })}>
          {!a && <option value="">Pick a run</option>}
          {choices.map((other) => (
            <option key={other.root.id} value={other.root.id}>
              {labelOf(other)}
            </option>
          ))}
        </select>
      </label>
      <p>
        <b>B</b>
        <span className="summary">{labelOf(run)}</span>
        {a && <a href={linkTo({ node: a.root.id, base: run.root.id })}>Swap</a>}
      </p>
    </div>
  );
  if (a) return <Compared a={a} b={run} picker={picker} />;
  return (
    <main className="run">
      <div className="overview">
        {others.length > 0 && picker}
        <p className="hint">
          {base === undefined
            ? "There is no other run to compare with. Run again, or open two reports together."
            : "The other run of this link is not here. If both wrote reports, open those together."}
        </p>
      </div>
    </main>
  );
}

function Compared({ a, b, picker }: { a: Run; b: Run; picker: ReactNode }) {
  const { at } = useAddress();
  const comparison = useMemo(() => new Comparison(a, b), [a, b]);
  // The trees are mutated in place, so their versions are the dependencies that signal a change.
  const rows = useMemo(() => comparison.rows(), [comparison, a.version, b.version]);
  const [first, firstResult] = useMemo(() => [firstDifference(rows), firstDifference(rows, isResult)], [rows]);
  const linked = at === undefined ? undefined : rows.find((row) => row.a?.id === at || row.b?.id === at);
  const selected = linked ?? first ?? (rows[0] as Row);

  const index = rows.indexOf(selected);
  const select = (row?: Row) => row && goTo({ at: row.node.id });
  const move = (by: number) => () => select(rows[index + by]);
  const nextDifference = () =>
    select([...rows.slice(index + 1), ...rows].find(({ differences }) => differences.length > 0));
  useKeys({ ArrowDown: move(1), ArrowUp: move(-1), j: move(1), k: move(-1), d: nextDifference });

  return (
    <>
      <main className="run">
        <div className="compare">
          <div className="overview">
            {picker}
            <p className="verdict">
              {first ? <RowLink text="First difference" row={first} /> : samenessOf(a, b)}
              {firstResult && firstResult !== first && <RowLink text="First different result" row={firstResult} />}
            </p>
            <Totals a={a} b={b} />
          </div>
          <Rows rows={rows} selected={selected} isPicked={linked !== undefined} />
        </div>
      </main>
      <RowDetails key={`${selected.a?.id} ${selected.b?.id}`} row={selected} />
    </>
  );
}

function RowLink({ text, row: { node, differences } }: { text: string; row: Row }) {
  return (
    <a href={linkTo({ at: node.id })}>
      {text}: {line(node.name, 30)} ({differences.join(", ")})
    </a>
  );
}

function samenessOf(a: Run, b: Run): string {
  if (!a.root.end || !b.root.end) return "No difference so far.";
  if (a.task === undefined || b.task === undefined)
    return "No difference found, but a report has no content to compare.";
  // Older reports have no answers, and a hook or a plugin may have changed one.
  if ([a, b].some(({ root }) => outcomeOf(root) === "completed" && root.data.output === undefined))
    return "The runs made the same calls. An answer was not recorded, so the answers may differ.";
  return "The runs made the same calls, with the same results.";
}

const labelOf = (run: Run) =>
  line([...tagsOf(run), timeOfDay(run.root.startedAt), run.task ?? run.runId].join(" · "), 100);
