import { dateAndTime, line, plural } from "../model/format.js";
import { partsOf } from "../model/parts.js";
import { search } from "../model/search.js";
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
  for (const run of search(runs, { query: "", only: undefined, tags }).reverse()) {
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
    goTo({ tags: [...new Set([...otherTags, ...thread])], node: threads.get(key)?.at(-1)?.root.id, view: "thread" });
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
          {line(turns[0]?.task ?? key, 40)} · {plural(turns.length, "turn")}
        </option>
      ))}
    </select>
  );
}

/** The turns of a run's thread in order: what the user wrote, and the answer. */
export function ThreadView({ run, runs }: { run: Run; runs: Iterable<Run> }) {
  const turns = threadsIn(runs, []).get(keyOf(threadOf(run))) ?? [run];
  return (
    <main className="run">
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
  const [first = run] = partsOf(run);
  return (
    <li aria-current={isCurrent}>
      <a href={linkTo({ node: root.id, view: "graph" })} title="Open this turn's run">
        <Icon name={statusOf(root)} /> {dateAndTime(first.root.startedAt)} · {statusWord(root)}
      </a>
      {first.task !== undefined && <MessageView message={{ role: "user", content: first.task }} />}
      {root.data.output !== undefined && <MessageView message={{ role: "assistant", content: root.data.output }} />}
      {root.end?.error && statusOf(root) !== "waiting" && <p className="hint">{line(root.end.error, 300)}</p>}
    </li>
  );
}
