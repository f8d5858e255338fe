import { list, load, remove, rename, type Status, type ThreadList } from "@thenajs/chat/client";
import { generateId } from "ai";
import useSWRInfinite from "swr/infinite";
import { dateOf } from "./dates.js";
import { setDraft, useDrafts } from "./drafts.js";
import { Icon } from "./icon.js";
import logo from "./logo.svg";
import { WITHDRAWS, waitsForStaff } from "./use-thread.js";

const NOTES: Partial<Record<Status, string>> = {
  running: "Replying",
  paused: "Waiting",
  stuck: "Stuck",
  failed: "Failed",
};
const MAX_TITLE = 200;

/** Like a ticket's number. It tells apart two conversations that read the same. */
export const referenceOf = (threadId: string) => `#${threadId.slice(0, 4).toUpperCase()}`;

const withoutMarkdown = (text: string) => text.replace(/[*`|#]|-{3,}/g, "");

/** The list of conversations. `onPick` is called when the customer opens one. */
export function Threads({ openId, onPick }: { openId: string; onPick(): void }) {
  const {
    data: pages,
    setSize,
    mutate,
  } = useSWRInfinite(
    (_index, previous: ThreadList | null) => (previous && !previous.next ? null : { after: previous?.next }),
    list,
    { refreshInterval: 2000, revalidateAll: true },
  );
  const threads = pages?.flatMap((page) => page.threads).map((one) => ({ ...one, title: one.title || "A file" }));
  // The server does not know a conversation whose first message is still a draft.
  const unsent = Object.entries(useDrafts()).filter(([id]) => id !== openId && !threads?.some((one) => one.id === id));

  function openNew() {
    onPick();
    location.hash = generateId();
  }

  async function askToRename(id: string, title: string) {
    const given = prompt("Name this conversation", title)?.trim();
    if (given) await rename(id, given.slice(0, MAX_TITLE));
  }

  async function askToRemove(id: string, title: string) {
    const { messages } = await load(id);
    if (!confirm(`Delete "${title}"? ${waitsForStaff(messages) ? WITHDRAWS : ""}`.trim())) return;
    await remove(id);
    setDraft(id, "");
    if (id === openId) openNew();
  }

  const finish = (action: Promise<void>) =>
    action.then(
      () => mutate(),
      () => alert("That did not work. Check your connection, and try again."),
    );

  return (
    <nav aria-label="Conversations">
      <p className="brand">
        <img src={logo} alt="" /> Support desk
      </p>
      <button type="button" onClick={openNew}>
        <Icon name="plus" /> New conversation
      </button>
      <ul>
        {unsent.map(([id, text]) => (
          <li key={id}>
            <a href={`#${id}`} onClick={onPick}>
              <span>{text.slice(0, MAX_TITLE)}</span>
              <small>
                {referenceOf(id)} <b>· Not sent</b>
              </small>
            </a>
          </li>
        ))}
        {threads?.map(({ id, title, preview, status, updatedAt }) => (
          <li key={id}>
            <a href={`#${id}`} aria-current={id === openId && "page"} onClick={onPick}>
              <span>{title}</span>
              <small>{withoutMarkdown(preview)}</small>
              <small>
                {referenceOf(id)} · {NOTES[status] ? <b>{NOTES[status]}</b> : dateOf(updatedAt)}
              </small>
            </a>
            <button
              type="button"
              className="quiet"
              aria-label={`Rename "${title}"`}
              onClick={() => finish(askToRename(id, title))}
            >
              <Icon name="edit" />
            </button>
            <button
              type="button"
              className="quiet"
              aria-label={`Delete "${title}"`}
              onClick={() => finish(askToRemove(id, title))}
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
