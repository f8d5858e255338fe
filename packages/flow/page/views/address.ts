import { useSyncExternalStore } from "react";
import { type Filter, ONLY_NAMES } from "../model/search.js";

export const VIEWS = ["graph", "timeline", "plugins", "compare", "thread"] as const;
export type View = (typeof VIEWS)[number];

/** What is on screen. It lives in the URL's fragment, so that every node and every filtered list has a link. */
export interface Address extends Filter {
  node?: string;
  view: View;
  /** In a comparison: the root of the run that the node's run is compared with, and a node of the selected row. */
  base?: string;
  at?: string;
}

function read(hash: string): Address {
  const fields = new URLSearchParams(hash.slice(1));
  const [node, base, at] = ["node", "base", "at"].map((name) => fields.get(name) ?? undefined);
  const only = ONLY_NAMES.find((name) => name === fields.get("only"));
  const filter = { query: fields.get("query") ?? "", only, tags: fields.getAll("tag") };
  return { ...filter, node, view: VIEWS.find((view) => view === fields.get("view")) ?? "graph", base, at };
}

function subscribe(listener: () => void) {
  addEventListener("hashchange", listener);
  return () => removeEventListener("hashchange", listener);
}

export function useAddress(): Address {
  return read(useSyncExternalStore(subscribe, () => location.hash));
}

export function linkTo(change: Partial<Address>): string {
  const now = read(location.hash);
  // Another run has its own counterpart, and another view has none.
  const kept = change.node || (change.view ?? now.view) !== now.view ? { ...now, base: undefined, at: undefined } : now;
  const { node, view, base, at, query, only, tags } = { ...kept, ...change };
  const fields = [...Object.entries({ node, view, base, at, query, only }), ...tags.map((tag) => ["tag", tag])];
  return `#${new URLSearchParams(fields.filter(([, value]) => value) as string[][])}`;
}

/** Navigates without adding a history entry, so that the Back button does not retrace every key press. */
export function goTo(change: Partial<Address>): void {
  location.replace(linkTo(change));
  // The browser fires "hashchange" in a later task. A held key would repeat before then, and act on the old selection.
  dispatchEvent(new HashChangeEvent("hashchange"));
}
