// Group commit. Writes that are ready together go as one statement, and so share a round trip, a transaction and a sync.
// No write waits for the answer to another statement, so a silent socket holds up only the writes that were sent on it.
import { setImmediate } from "node:timers";

/** Several smaller groups let the server work on one while this process works on the next. */
const MAX_WRITES = 16;
/** A larger write would gain nothing from a group, and would slow the others in it. */
const MAX_SIZE = 65_536;

/**
 * The errors that one write can cause, and after which Postgres has certainly rolled back the whole statement: bad data,
 * a constraint, a conflict, a policy, a limit, a lock, a cancellation, a trigger, and corruption.
 */
const ROLLED_BACK = /^(22...|23...|40001|40P01|42501|54...|55P03|57014|P0...|XX00[12])$/;

interface Waiting<Write> {
  write: Write;
  resolve(isWritten: boolean | Promise<boolean>): void;
  reject(error: unknown): void;
}

/** `send` applies its writes in order, in one transaction, and gives the outcome of each. */
export function inGroups<Write extends { key: string; size: number }>(send: (writes: Write[]) => Promise<boolean[]>) {
  let waiting: Waiting<Write>[] = [];
  let underWay = 0;

  function dispatch(group: Waiting<Write>[]): void {
    underWay++;
    send(group.map(({ write }) => write)).then(
      (outcomes) => {
        underWay--;
        for (let at = 0; at < group.length; at++) group[at]?.resolve(outcomes[at] as boolean);
      },
      (error) => {
        underWay--;
        // After any other error the group may have landed. A second try could then give false for a write that counts.
        const mayPart = group.length > 1 && ROLLED_BACK.test(error?.code);
        for (const one of group) mayPart ? dispatch([one]) : one.reject(error);
      },
    );
  }

  function flush(): void {
    if (!waiting.length) return;
    // Every process locks its rows in the same order, so two groups cannot deadlock.
    const group = waiting.sort(({ write: a }, { write: b }) => Number(a.key > b.key) - Number(a.key < b.key));
    waiting = [];
    dispatch(group);
  }

  return {
    flush,
    write: (write: Write) =>
      new Promise<boolean>((resolve, reject) => {
        const one = { write, resolve, reject };
        if (write.size > MAX_SIZE || (!underWay && !waiting.length)) return dispatch([one]);
        waiting.push(one);
        if (waiting.length === 1) setImmediate(flush);
        else if (waiting.length === MAX_WRITES) flush();
      }),
  };
}
