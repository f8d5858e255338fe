import { useSyncExternalStore } from "react";

// What the customer has typed and the server has not taken, by thread. The tab keeps it through a reload.
let drafts: Record<string, string> = {};
const listeners = new Set<() => void>();

try {
  drafts = JSON.parse(sessionStorage.getItem("drafts") ?? "{}");
} catch {
  // A browser that blocks cookies blocks this storage too. The page must still open, to say so.
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const useDrafts = () => useSyncExternalStore(subscribe, () => drafts);

export function setDraft(threadId: string, text: string) {
  const { [threadId]: _, ...others } = drafts;
  drafts = text ? { ...others, [threadId]: text } : others;
  for (const listener of listeners) listener();
  try {
    sessionStorage.setItem("drafts", JSON.stringify(drafts));
  } catch {
    // The storage is blocked or full, so the drafts last only as long as the page.
  }
}

/** Takes what was sent out of a draft, and leaves what was typed since. */
export function removeFromDraft(threadId: string, sent: string) {
  const draft = drafts[threadId];
  if (draft?.startsWith(sent)) setDraft(threadId, draft.slice(sent.length));
}
