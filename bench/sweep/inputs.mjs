// The data of a support desk. It follows from its number alone, so every run gets the same.
import { createHash } from "node:crypto";

const WORDS =
  `the a of to and for with from was is not has after before order refund invoice parcel customer delivery address
warehouse courier payment card account discount return label receipt warranty battery screen cable kettle jacket boots lamp
damaged late missing cancelled shipped paid replaced promised asked called wrote prefers Monday March Lisbon Zürich Kraków
São café größer 注文 配送 42 1,299.00 2026-03-14`.split(/\s+/);

export const range = (n, make = (i) => i) => Array.from({ length: n }, (_, i) => make(i));

export function prose(seed, words) {
  let state = seed + 1;
  return range(words, (i) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return WORDS[(state >>> 8) % WORDS.length] + (i % 13 === 12 ? "." : "");
  }).join(" ");
}

/** A word that is like no other, to search for. */
export const rareWord = (id) => createHash("sha256").update(String(id)).digest("hex").slice(0, 10);

const newOrder = (id) => ({
  id,
  email: `customer${id}@example.com`,
  phone: `+1 415 555 ${String(id % 10_000).padStart(4, "0")}`,
  items: range(3, (i) => ({ sku: `SKU-${(id * 7 + i) % 997}`, quantity: 1 + i, price: 19.99 * (i + 1) })),
  notes: prose(id, 110),
});

/** Made beforehand, so that a tool's own work is not timed. */
const orders = range(2000, newOrder);

/** About 1 kB as JSON. */
export const order = (id) => orders[id] ?? newOrder(id);

/** A conversation of `turns` turns, each with one tool round. */
export const history = (turns) =>
  range(turns, (id) => [
    { role: "user", content: prose(id, 20) },
    {
      role: "assistant",
      agent: "Desk",
      content: "",
      toolCalls: [{ id: `c${id}`, name: "get_order", arguments: { id } }],
    },
    { role: "tool", agent: "Desk", toolCallId: `c${id}`, toolName: "get_order", content: JSON.stringify(order(id)) },
    { role: "assistant", agent: "Desk", content: prose(-id, 60) },
  ]).flat();

/** Makes `n` things for a case's set-up, 50 at a time. */
export async function fill(n, make) {
  const made = [];
  for (let at = 0; at < n; at += 50)
    made.push(...(await Promise.all(range(Math.min(50, n - at), (i) => make(at + i)))));
  return made;
}
