import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import { flushSync } from "react-dom";
import { count, dollars, duration, line, plural, timeOfDay, tokens } from "../model/format.js";
import { sumOverParts } from "../model/parts.js";
import { durationOf } from "../model/runs.js";
import { ONLY, ONLY_NAMES } from "../model/search.js";
import { stateOf, statusOf, statusWord } from "../model/status.js";
import { tagsOf } from "../model/tags.js";
import type { Run } from "../model/tree.js";
import { goTo, linkTo, useAddress } from "./address.js";
import { itemLink } from "./focus.js";
import { Icon } from "./icon.js";
import { useKeys } from "./keys.js";
import { TagButtons } from "./tags.js";

const ROW_HEIGHT = 76;
const TAGS_HEIGHT = 22;
const MOST_TAGS = 3;

interface Props {
  runs: Run[];
  total: number;
  shown?: Run;
  forgotten: number;
  /** Opens or closes the list, which a narrow screen shows in the run's place. */
  onShow(isShown: boolean): void;
  /** More filters. */
  children: ReactNode;
}

export function RunList({ runs, total, shown, forgotten, onShow, children }: Props) {
  const filter = useAddress();
  const scroller = useRef<HTMLDivElement>(null);
  const searchBox = useRef<HTMLInputElement>(null);
  const list = useVirtualizer({
    count: runs.length,
    getScrollElement: () => scroller.current,
    // A new function on each render, which makes the list ask for the heights again.
    getItemKey: (index) => runs[index]?.root.id ?? index,
    estimateSize: (index) => ROW_HEIGHT + (tagsOf(runs[index] as Run).length > 0 ? TAGS_HEIGHT : 0),
    overscan: 4,
  });
  const at = shown ? runs.indexOf(shown) : -1;
  const openRun = (run?: Run) => run && goTo({ node: run.root.id });
  const close = () => onShow(false);
  const startSearch = () => {
    // A hidden field cannot take the focus.
    flushSync(() => onShow(true));
    searchBox.current?.focus();
    searchBox.current?.select();
  };
  useKeys({ n: () => openRun(runs[at + 1]), p: () => openRun(runs[at - 1]), "/": startSearch, Escape: close });
  const moveByArrow = (event: KeyboardEvent) => {
    if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
    // Otherwise the key would also select another node.
    event.stopPropagation();
    event.preventDefault();
    openRun(runs[at + (event.key === "ArrowDown" ? 1 : -1)]);
  };
  // Scroll only when another run is selected. `at` is not a dependency, because it also changes when a new run arrives.
  useEffect(() => void (at >= 0 && list.scrollToIndex(at)), [shown]);

  return (
    <>
      <div className="filters">
        <input
          ref={searchBox}
          type="search"
          placeholder="Search runs"
          aria-label="Search runs"
          value={filter.query}
          onChange={(event) => goTo({ query: event.target.value })}
          onKeyDown={(event) => {
            if (event.key !== "Enter" && event.key !== "Escape") return;
            if (event.key === "Enter") openRun(runs[0]);
            event.currentTarget.blur();
            close();
          }}
        />
        {ONLY_NAMES.map((name) => (
          <button
            key={name}
            type="button"
            className="toggle"
            aria-pressed={filter.only === name}
            title={ONLY[name].title}
            onClick={() => goTo({ only: filter.only === name ? undefined : name })}
          >
            {ONLY[name].label}
          </button>
        ))}
      </div>
      {children}
      <TagButtons tags={filter.tags} />
      <div className="run-list" ref={scroller} data-items>
        <div style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().map(({ index, start, size }) => {
            const run = runs[index] as Run;
            return (
              <a
                key={run.root.id}
                className="run-row"
                href={linkTo({ node: run.root.id })}
                style={{ top: start, height: size - 2 }}
                {...itemLink(run === shown)}
                tabIndex={index === Math.max(at, 0) ? 0 : -1}
                onClick={close}
                onKeyDown={moveByArrow}
              >
                <RunSummary run={run} />
              </a>
            );
          })}
        </div>
      </div>
      <footer>
        {runs.length === total ? plural(total, "run") : `${count(runs.length)} of ${plural(total, "run")}`}
        {forgotten > 0 && <p>{plural(forgotten, "older run")} forgotten, successes first</p>}
      </footer>
    </>
  );
}

function RunSummary({ run }: { run: Run }) {
  const { root, task, runId } = run;
  const status = statusOf(root);
  const { errors } = root.total;
  const tags = tagsOf(run);
  const costUsd = sumOverParts(run, ({ total }) => total.costUsd);
  const figures = [
    duration(sumOverParts(run, durationOf)),
    tokens(sumOverParts(run, ({ total }) => total.tokens)),
    ...(costUsd > 0 ? [dollars(costUsd)] : []),
  ];
  return (
    <>
      <Icon name={status} label={statusWord(root)} />
      <strong>{line(root.name)}</strong>
      <time>{timeOfDay(root.startedAt)}</time>
      <span className="task">{line(task ?? runId)}</span>
      <span className="figures">
        <span>{figures.join(" · ")}</span>
        {errors > 0 && status !== "error" && <span className="errors">{plural(errors, "error")}</span>}
        {(["waiting", "stopped", "cancelled"].includes(status) || stateOf(root) === "stuck") && (
          <span className="state">{statusWord(root)}</span>
        )}
      </span>
      {tags.length > 0 && (
        <span className="run-tags" title={line(tags.join(", "), 500)}>
          {tags.slice(0, MOST_TAGS).map((tag) => (
            <span key={tag} className="badge plain">
              {line(tag, 60)}
            </span>
          ))}
          {tags.length > MOST_TAGS && <span className="badge more">+{tags.length - MOST_TAGS}</span>}
        </span>
      )}
    </>
  );
}
