import { count, dollars, duration, line, plural } from "../model/format.js";
import { type PluginTotal, pluginTotals } from "../model/onion.js";
import type { Run } from "../model/tree.js";

const COLUMNS: [Exclude<keyof PluginTotal, "plugin">, string, (value: number) => string][] = [
  ["calls", "Calls seen", count],
  ["answered", "Answered", count],
  ["refused", "Refused", count],
  ["changed", "Changed", count],
  ["selfMs", "Time added", duration],
  ["savedTokens", "Tokens saved", count],
  ["savedCostUsd", "Cost saved", dollars],
];

export function Plugins({ run, runs }: { run: Run; runs: Run[] }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can scroll only what has the focus.
    <section className="plugins" aria-label="Plugins" tabIndex={0}>
      <Totals caption="This run" runs={[run]} />
      {runs.length > 1 && <Totals caption={`The ${plural(runs.length, "run")} in the list`} runs={runs} />}
      <p className="hint">
        A plugin answers a call in the place of its model or tool, and refuses one by ending it with an error. The time
        that it adds leaves out the time inside <code>next()</code>.
      </p>
    </section>
  );
}

function Totals({ caption, runs }: { caption: string; runs: Run[] }) {
  const totals = pluginTotals(runs);
  return (
    <table>
      <caption>{caption}</caption>
      <thead>
        <tr>
          <th>Plugin</th>
          {COLUMNS.map(([key, title]) => (
            <th key={key}>{title}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {totals.map((total) => (
          <tr key={total.plugin}>
            <th>{line(total.plugin)}</th>
            {COLUMNS.map(([key, , format]) => (
              <td key={key} className={total[key] === 0 ? "none" : key}>
                {total[key] === 0 ? "–" : format(total[key])}
              </td>
            ))}
          </tr>
        ))}
        {totals.length === 0 && (
          <tr>
            <td className="hint" colSpan={COLUMNS.length + 1}>
              No call has passed through a plugin.
            </td>
          </tr>
        )}
      </tbody>
    </table>
  );
}
