import { update } from "../update.js";
import { all, keysIn, newVersion, put, type Rules, same, times } from "./rule.js";

const RIVALS = 8;
const ROUNDS = 10;

export const RIVAL_RULES: Rules = {
  async "of several writes with one version, one wins"(store) {
    let expect: string | undefined;
    for (const round of times(ROUNDS, Number)) {
      const changes = times(RIVALS, newVersion).map((version) => ({
        expect,
        version,
        keep: round % 3 ? undefined : 0,
        append: [version],
        listings: { l: version },
      }));
      const results = await all(changes.map((change) => store.write("a", change)));
      same(results.filter(Boolean).length, 1, "counting the winners");
      expect = changes[results.indexOf(true)]?.version;
      const log = await store.read("a");
      const sorts = (await store.list("l", { limit: RIVALS })).map(({ sort }) => sort);
      same([log?.version, log?.lines.slice(round % 3), sorts], [expect, [expect], [expect]], "the log");
    }
  },

  async "a write that races with its own repeat lands once"(store) {
    let expect: string | undefined;
    for (const round of times(ROUNDS, Number)) {
      const change = { expect, version: newVersion(), append: ["x"], listings: { l: `${round}` } };
      same(await all(times(2, () => store.write("a", change))), [true, true], "the two writes");
      same([(await store.read("a"))?.lines.length, await keysIn(store, "l")], [round + 1, ["a"]], "the log");
      expect = change.version;
    }
  },

  async "of a write and a remove with one version, one wins"(store) {
    for (const key of times(ROUNDS, String)) {
      const expect = await put(store, key, {});
      const write = () => store.write(key, { expect, version: newVersion(), listings: { [key]: "s" } });
      const remove = () => store.remove(key, expect);
      const rivals = Number(key) % 2 ? [write, remove, remove] : [remove, remove, write];
      const results = await all(rivals.map((rival) => rival()));
      same(results.filter(Boolean).length, 1, "counting the winners");
      const isThere = results[rivals.indexOf(write)];
      same([Boolean(await store.read(key)), await keysIn(store, key)], [isThere, isThere ? [key] : []], "the log");
    }
  },

  async "a read sees all of a write, or none of it"(store) {
    let isWriting = true;
    const write = async () => {
      for (const _ of times(ROUNDS, Number)) {
        await update(store, "a", (log) => {
          const count = `${Number(log?.head ?? 0) + 1}`;
          return {
            keep: Number(count) % 4 ? undefined : 0,
            append: [count, count],
            head: count,
            listings: { l: count },
          };
        });
      }
    };
    const read = async () => {
      while (isWriting) {
        const log = await store.read("a");
        const seen = log && [log.lines.length, log.lines.at(-1), log.listings.l];
        same(seen, log && [log.length, log.head, log.head], "a read's lines and listings");
        for (const { sort, head } of await store.list("l", { limit: 9 })) same(sort, head, "a listed log's sort key");
        await new Promise((wake) => setTimeout(wake));
      }
    };
    const writing = all(times(4, write)).finally(() => {
      isWriting = false;
    });
    await all<unknown>([writing, read(), read()]);
    same((await store.read("a"))?.head, `${4 * ROUNDS}`, "a counter that four writers raised");
  },
};
