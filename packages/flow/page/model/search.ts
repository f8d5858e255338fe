import { firstPartOf, partsOf } from "./parts.js";
import { hasFailed, wentWrong } from "./status.js";
import { isThreadTag, tagsOf } from "./tags.js";
import type { Run } from "./tree.js";

export const ONLY = {
  failed: { label: "Failed", title: "Only runs that ended in a failure, or were stopped", passes: hasFailed },
  errors: {
    label: "Errors",
    title: "Only runs in which something failed, was refused or was stopped",
    passes: (run: Run) => partsOf(run).some(wentWrong),
  },
};
export const ONLY_NAMES = Object.keys(ONLY) as (keyof typeof ONLY)[];

export interface Filter {
  query: string;
  only: keyof typeof ONLY | undefined;
  /** Each as `key=value`. A run must have them all. */
  tags: string[];
}

/** The runs that pass the filter, each as its last part. The newest is first, but one thread's turns are in order. */
export function search(runs: Iterable<Run>, { query, only, tags }: Filter): Run[] {
  const wanted = query.toLowerCase().split(/\s+/).filter(Boolean);
  const found = [...runs]
    .filter((run) => !run.resumedBy && (!only || ONLY[only].passes(run)))
    .filter((run) => tags.every((tag) => tagsOf(run).includes(tag)))
    .filter((run) =>
      wanted.every((text) => partsOf(run).some(({ words }) => [...words].some((word) => word.includes(text)))),
    );
  return tags.some(isThreadTag) ? inOrderOfTurns(found) : found.sort((a, b) => startOf(a) - startOf(b)).reverse();
}

const startOf = ({ root }: Run) => root.startedAt;

/** A turn keeps the place where it began, however late it was resumed. */
export const inOrderOfTurns = (runs: Run[]) => runs.sort((a, b) => startOf(firstPartOf(a)) - startOf(firstPartOf(b)));
