import type { ExecutionEvent, Message } from "@thenajs/core";
import { expect } from "vitest";

/** Every start has one end, and children end before their parent. */
export function expectPaired(events: ExecutionEvent[]) {
  const open = new Map<string, ExecutionEvent>();
  const seen = new Set<string>();
  for (const event of events) {
    if (event.phase === "start") {
      expect(seen.has(event.id), "an id is used once").toBe(false);
      expect(event.depth).toBe(event.parentId ? open.get(event.parentId)!.depth + 1 : 0);
      seen.add(event.id);
      open.set(event.id, event);
    } else {
      expect(open.delete(event.id), `${event.kind} ${event.name} ends once`).toBe(true);
      expect([...open.values()].filter((child) => child.parentId === event.id)).toEqual([]);
    }
  }
  expect([...open.values()]).toEqual([]);
}

/** Call ids are distinct, and each call is followed by its result, in the order asked. */
export function expectLegal(messages: Message[]) {
  const ids = messages.flatMap(({ toolCalls = [] }) => toolCalls.map((call) => call.id));
  expect(new Set(ids).size).toBe(ids.length);
  let owed: string[] = [];
  for (const message of messages) {
    expect(message.role === "tool" ? message.toolCallId : undefined).toBe(owed.shift());
    if (message.toolCalls) owed = message.toolCalls.map((call) => call.id);
  }
  expect(owed).toEqual([]);
}
