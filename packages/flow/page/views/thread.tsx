import { useEffect, useRef } from "react";
import { dateAndTime, line, plural } from "../model/format.js";
import { firstPartOf } from "../model/parts.js";
import type { Runs } from "../model/runs.js";
import { inOrderOfTurns, search } from "../model/search.js";
import { statusOf, statusWord } from "../model/status.js";
import { isThreadTag, threadOf } from "../model/tags.js";
import type { Run } from "../model/tree.js";
import { goTo, linkTo, useAddress } from "./address.js";
import { MessageView } from "./conversation.js";
import { Icon } from "./icon.js";

const keyOf = (thread: string[] | undefined) => JSON.stringify(thread);

/** The runs of each thread, the oldest first. The thread that began last comes first. */
function threadsIn(runs: Iterable<Run>, tags: string[]): Map<string, Run[]> {
  const threads = new Map<string, Run[]>();
  for (const run of inOrderOfTurns(search(runs, { query: "", only: undefined, tags }).reverse())) {
    const thread = threadOf(run);
    if (thread && !threads.get(keyOf(thread))?.push(run)) threads.set(keyOf(thread), [run]);
  }
  return new Map([...threads].reverse());
}

/** A menu of the threads among the runs that have the filter's other tags, such as one customer's. */
export function ThreadPicker({ runs, onPick }: { runs: Iterable<Run>; onPick(): void }) {
  const { tags } = useAddress();
  const otherTags = tags.filter((tag) => !isThreadTag(tag));
  const threads = threadsIn(runs, otherTags);
  if (threads.size === 0) return null;
  const isPicked = (key: string) => (JSON.parse(key) as string[]).every((tag) => tags.includes(tag));
  const pick = (key: string) => {
    if (!key) return goTo({ tags: otherTags });
    const thread: string[] = JSON.parse(key);
    goTo({ tags: [...new Set([...otherTags, ...thread])], node: threads.get(key)?.[0]?.root.id, view: "thread" });
    onPick();
  };
  return (
    <select
      className="threads"
      aria-label="Thread"
      value={[...threads.keys()].find(isPicked) ?? ""}
      onChange={({ target }) => pick(target.value)}
    >
      <option value="">All threads ({threads.size})</option>
      {[...threads].map(([key, turns]) => (
        <option key={key} value={key}>
          {labelOf(turns)}
        </option>
      ))}
    </select>
  );
}

/** Many threads begin with the same words, so the label ends with the thread's id. */
function labelOf(turns: Run[]): string {
  const [first] = turns as [Run];
  const id = threadOf(first)?.at(-1)?.slice("thread=".length);
  return [line(first.task, 40), plural(turns.length, "turn"), line(id, 40)].filter(Boolean).join(" · ");
}

/** The turns of a run's thread in order: what the user wrote, and the answer. */
export function ThreadView({ run, runs }: { run: Run; runs: Runs }) {
  const turns = threadsIn(runs.all, []).get(keyOf(threadOf(run))) ?? [run];
  return (
    <main className="run">
      {runs.forgotten > 0 && <p className="notice">Flow has forgotten older runs, so turns may be missing.</p>}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can scroll only what has the focus. */}
      <ol className="thread" aria-label="Turns" tabIndex={0}>
        {turns.map((turn) => (
          <Turn key={turn.root.id} run={turn} isCurrent={turn === run} />
        ))}
      </ol>
    </main>
  );
}

function Turn({ run, isCurrent }: { run: Run; isCurrent: boolean }) {
  const { root } = run;
  const first = firstPartOf(run);
  const item = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (isCurrent) item.current?.scrollIntoView({ block: "nearest" });
  }, [isCurrent]);
  return (
    <li ref={item} aria-current={isCurrent}>
      <a href={linkTo({ node: root.id, view: "graph" })} title="Open this turn's run">
        <Icon name={statusOf(root)} /> {dateAndTime(first.root.startedAt)} · {statusWord(root)}
      </a>
      {first.task !== undefined && <MessageView message={{ role: "user", content: first.task }} />}
      {root.data.output !== undefined && <MessageView message={{ role: "assistant", content: root.data.output }} />}
      {root.end?.error && statusOf(root) !== "waiting" && <p className="hint">{line(root.end.error, 300)}</p>}
    </li>
  );
}
