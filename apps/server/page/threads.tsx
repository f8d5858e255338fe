import { list, remove, type Status, type ThreadList } from "@thenajs/chat/client";
import { generateId } from "ai";
import { useRef } from "react";
import useSWRInfinite from "swr/infinite";
import { Icon } from "./icon.js";
import logo from "./logo.svg";

const NOTES: Partial<Record<Status, string>> = {
  running: "Replying",
  paused: "Waiting",
  stuck: "Stuck",
  failed: "Failed",
};
const dates = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
});

/** The list of conversations: a column on a wide screen, and a popover on a narrow one. */
export function Threads({ openId }: { openId: string }) {
  const nav = useRef<HTMLElement>(null);
  const {
    data: pages,
    setSize,
    mutate,
  } = useSWRInfinite(
    (_index, previous: ThreadList | null) => (previous && !previous.next ? null : { after: previous?.next }),
    list,
    { refreshInterval: 2000, dedupingInterval: 0, errorRetryInterval: 1000 },
  );
  const threads = pages?.flatMap((page) => page.threads);
  const close = () => nav.current?.hidePopover();

  function openNew() {
    close();
    location.hash = generateId();
  }

  async function confirmRemove(id: string, title: string) {
    if (!confirm(`Delete "${title}"?`)) return;
    await remove(id);
    if (id === openId) openNew();
    await mutate();
  }

  return (
    <nav id="threads" ref={nav} popover="auto" aria-label="Conversations">
      <p className="brand">
        <img src={logo} alt="" /> Support desk
      </p>
      <button type="button" onClick={openNew}>
        <Icon name="plus" /> New conversation
      </button>
      <ul>
        {threads?.map(({ id, title, status, updatedAt }) => (
          <li key={id}>
            <a href={`#${id}`} aria-current={id === openId && "page"} onClick={close}>
              <span>{title}</span>
              <small>
                {dates.format(updatedAt)} {NOTES[status] && <b>· {NOTES[status]}</b>}
              </small>
            </a>
            <button
              type="button"
              className="quiet"
              aria-label={`Delete "${title}"`}
              onClick={() => confirmRemove(id, title).catch((error) => alert(`Not deleted: ${error.message}`))}
            >
              <Icon name="trash" />
            </button>
          </li>
        ))}
      </ul>
      {threads?.length === 0 && <small>Your conversations will appear here.</small>}
      {pages?.at(-1)?.next && (
        <button type="button" className="quiet" onClick={() => setSize(pages.length + 1)}>
          Show older
        </button>
      )}
    </nav>
  );
}
