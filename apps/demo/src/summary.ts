import type { ExecutionEvent } from "@thenajs/core";

/** What each plugin did in one run, read from its events. */
export function summarise(events: ExecutionEvent[]): string[] {
  const dataOf = (kind: string) =>
    events.filter((event) => event.phase === "end" && event.kind === kind).map((event) => ({ ...event.data, event }));
  const chats: Record<string, unknown>[] = dataOf("chat");
  const tools: (Record<string, unknown> & { event: ExecutionEvent })[] = dataOf("tool");
  const most = (key: string) => Math.max(0, ...chats.map((data) => Number(data[key] ?? 0)));

  const denied = tools.filter((data) => data.guard === "deny");
  const refusals = denied.map(({ event }) => `; denied ${event.name}: ${event.error}`).join("");
  const hits = chats.filter((data) => data.cacheHit);
  const saved = hits.reduce((sum, data) => sum + Number(data.savedTokens ?? 0), 0);
  return [
    `guard   allowed ${tools.length - denied.length} of ${tools.length} tool calls${refusals}`,
    `window  tool results cut short: ${most("windowTruncated")}; messages dropped: ${most("windowDropped")}`,
    `cache   answered ${hits.length} of ${chats.length} model calls${saved ? `, and saved ${saved} tokens` : ""}`,
  ];
}
