import { useEffect, useState, useSyncExternalStore } from "react";
import { CompareView } from "../compare/compare-view.js";
import { lastPartOf } from "../model/parts.js";
import { search } from "../model/search.js";
import type { Connection, Source } from "../model/source.js";
import { isThreadTag } from "../model/tags.js";
import { useAddress } from "./address.js";
import { Empty } from "./empty.js";
import { Icon } from "./icon.js";
import { KeyHelp } from "./keys.js";
import { RunHeader } from "./run-header.js";
import { RunList } from "./run-list.js";
import { RunView } from "./run-view.js";
import { ThemeButton } from "./theme.js";
import { ThreadPicker, ThreadView } from "./thread.js";

const CONNECTION: Record<Connection, string> = {
  connecting: "Connecting",
  live: "Live",
  reconnecting: "Reconnecting",
  saved: "Saved",
};

export function App({ source }: { source: Source }) {
  useSyncExternalStore(source.subscribe, source.snapshot);
  const address = useAddress();
  // A narrow screen shows either the list or the run.
  const [showsList, setShowsList] = useState(false);
  const { runs, connection } = source;
  const listed = search(runs.all, address);
  const total = [...runs.all].filter((run) => !run.resumedBy).length;
  // Until the user selects a node, the page follows the newest run.
  const newest = listed.at(address.tags.some(isThreadTag) ? -1 : 0);
  const selected = address.node === undefined ? newest?.root : runs.nodes.get(address.node);
  useEffect(() => {
    source.shown = [selected, runs.nodes.get(address.base ?? "")].flatMap((node) => node?.run ?? []);
  });

  return (
    <>
      <nav className="sidebar" aria-label="Runs" data-open={showsList}>
        <header>
          <a className="brand" href="#view=graph" title="Follow the newest run">
            <Icon name="logo" /> Flow
          </a>
          <span className={`connection ${connection}`} role="status">
            {CONNECTION[connection]}
          </span>
          <button
            type="button"
            className="show-list"
            aria-expanded={showsList}
            onClick={() => setShowsList(!showsList)}
          >
            Runs ({listed.length}) <Icon name="chevron" />
          </button>
          <ThemeButton />
          <button type="button" className="icon-button" popoverTarget="keys" title="Keyboard shortcuts (?)">
            <Icon name="keyboard" label="Keyboard shortcuts" />
          </button>
        </header>
        <RunList
          runs={listed}
          total={total}
          shown={selected && lastPartOf(selected.run)}
          forgotten={runs.forgotten}
          onShow={setShowsList}
        >
          <ThreadPicker runs={runs.all} onPick={() => setShowsList(false)} />
        </RunList>
      </nav>
      {selected && <RunHeader selected={selected} view={address.view} />}
      {selected && address.view === "compare" ? (
        <CompareView run={selected.run} runs={runs} />
      ) : selected && address.view === "thread" ? (
        <ThreadView run={lastPartOf(selected.run)} runs={runs} />
      ) : selected ? (
        <RunView key={selected.run.root.id} selected={selected} view={address.view} runs={listed} />
      ) : (
        <Empty connection={connection} hasRuns={runs.all.size > 0} linked={address.node !== undefined} />
      )}
      <KeyHelp />
    </>
  );
}
