import type { Run } from "./tree.js";

/** A run's tags, each as `key=value`. A resume that was given none has those of the part before it. */
export function tagsOf(run: Run): string[] {
  while (run.root.data.tags === undefined && run.resumes) run = run.resumes;
  const { tags } = run.root.data;
  if (typeof tags !== "object" || tags === null) return [];
  return Object.entries(tags).flatMap(([key, value]) => (typeof value === "string" ? `${key}=${value}` : []));
}

export const isThreadTag = (tag: string) => tag.startsWith("thread=");

/** The tags that name a run's thread, if it has one. Two owners may use the same thread id. */
export function threadOf(run: Run): string[] | undefined {
  const tags = tagsOf(run);
  const thread = tags.find(isThreadTag);
  return thread === undefined ? undefined : [...tags.filter((tag) => tag.startsWith("owner=")), thread];
}
