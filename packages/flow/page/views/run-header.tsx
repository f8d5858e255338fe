import { dateAndTime, line, plural } from "../model/format.js";
import { failsHere } from "../model/status.js";
import { tagsOf, threadOf } from "../model/tags.js";
import type { RunNode } from "../model/tree.js";
import { goTo, linkTo, VIEWS, type View } from "./address.js";
import { Icon } from "./icon.js";
import { useKeys } from "./keys.js";
import { TagButtons } from "./tags.js";

export function RunHeader({ selected, view }: { selected: RunNode; view: View }) {
  const { run } = selected;
  const { root } = run;
  const nextError = () => {
    const node = [...run.nodes.slice(run.nodes.indexOf(selected) + 1), ...run.nodes].find(failsHere);
    if (node) goTo(view === "compare" ? { node: node.id, view: "graph" } : { node: node.id });
  };
  const views = VIEWS.filter((name) => name !== "thread" || threadOf(run));
  useKeys({ e: nextError, ...Object.fromEntries(views.map((name, index) => [index + 1, () => goTo({ view: name })])) });
  return (
    <div className="run-head" data-view={view}>
      <header>
        <div className="run-title">
          <h1>{line(root.name)}</h1>
          <p>
            {dateAndTime(root.startedAt)} · {line(run.runId)}
          </p>
        </div>
        {root.total.errors > 0 && (
          <button type="button" className="next-error" onClick={nextError} title="Go to the next error (e)">
            {plural(root.total.errors, "error")} <Icon name="chevron" />
          </button>
        )}
        <nav className="tabs" aria-label="View">
          {views.map((name) => (
            <a key={name} href={linkTo({ view: name })} aria-current={name === view}>
              {name}
            </a>
          ))}
        </nav>
      </header>
      {view !== "compare" && <TagButtons tags={tagsOf(run)} />}
    </div>
  );
}
