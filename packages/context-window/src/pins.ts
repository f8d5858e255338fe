// A pin is a result of a tool that has `pinned: true`. It is sent even from before the cut, with the reply that called it.
import { type History, lastRow, type Pin, rowAt } from "./history.js";
import type { Message } from "./invocation.js";
import { isWithin, type Load, type MostLoad, plus } from "./load.js";
import type { Measured } from "./measure.js";
import { memo } from "./memo.js";

const OPENER = Object.freeze({ role: "user", agent: "contextWindow", content: "[Earlier messages are left out.]" });
const LEFT_OUT = "[This result is left out.]";
// Each note is made once, because inner layers and observers recognise a message by its identity.
const notes = new WeakMap<Message, Message>();

/** What is sent for a result that is not pinned, in the exchange of one that is. APIs refuse a call that has no result. */
function noteFor(history: History, at: number): Measured {
  const row = rowAt(history, at);
  if (row.size <= LEFT_OUT.length) return row;
  const { attachments: _, ...result } = row.message;
  const note = memo(notes, row.message, () => Object.freeze({ ...result, agent: OPENER.agent, content: LEFT_OUT }));
  return history.measurer.measureWhole(note);
}

/** A reply and notes for its results, up to `cut`. The reply is not changed, because a provider may have signed it. */
function bareExchange(history: History, reply: number, cut: number): Measured[] {
  const rows: Measured[] = [rowAt(history, reply)];
  for (let at = reply + 1; at < cut && rowAt(history, at).message.role === "tool"; at++)
    rows.push(noteFor(history, at));
  return rows;
}

/** A history must open with a user message. If the row at `first` lies before the task of `cut`, this gives one. */
export const openerFor = (history: History, first: number, cut: number): Measured[] =>
  first < rowAt(history, cut).task ? [history.measurer.measureWhole(OPENER)] : [];

/**
 * Chooses the pins that fit beside `required`, the load of what must stay. A newer pin is preferred. With `trimTo`, pins
 * that a repeated call has replaced get the room that is left: dropping one between cuts would lose the prompt cache.
 */
export function fittingPins(history: History, required: Load, limits: MostLoad & { trimTo: number }): Pin[] {
  const { newest, pin: last } = lastRow(history);
  const current = new Map<string, Pin>();
  const replaced: Pin[] = [];
  for (let pin = last; pin; pin = pin.previous) {
    if (!current.has(pin.key)) current.set(pin.key, pin);
    else if (limits.trimTo < 1) replaced.push(pin);
  }

  let load = required;
  let hasOpener = false;
  const replies = new Set<number>();
  function take({ at, reply }: Pin): boolean {
    if (reply >= newest) return true;
    const opener = hasOpener ? [] : openerFor(history, reply, newest);
    const exchange = replies.has(reply) ? [] : bareExchange(history, reply, newest);
    const withPin = plus(plus(load, [...opener, ...exchange, rowAt(history, at)]), [noteFor(history, at)], -1);
    if (!isWithin(withPin, limits)) return false;
    load = withPin;
    hasOpener ||= opener.length > 0;
    replies.add(reply);
    return true;
  }

  const taken = [...current.values()].filter(take);
  const keys = new Set(taken.map(({ key }) => key));
  return taken.concat(replaced.filter((pin) => keys.has(pin.key) && take(pin)));
}

/** By index, the rows before `cut` that are sent for `pins`. Of the pins of one call, only the first in the list counts. */
export function pinnedExchanges(history: History, cut: number, pins: Pin[]): Map<number, Measured> {
  const rows = new Map<number, Measured>();
  const keys = new Set<string>();
  for (const { at, reply, key } of pins) {
    if (reply >= cut || keys.has(key)) continue;
    keys.add(key);
    if (!rows.has(reply)) for (const [n, row] of bareExchange(history, reply, cut).entries()) rows.set(reply + n, row);
    if (at < cut) rows.set(at, rowAt(history, at));
  }
  return rows;
}
