import { keysIn, newVersion, put, type Rules, same, times } from "./rule.js";

const ODD_TEXTS = [
  "",
  "\0",
  "a\nb\r\n",
  "\t",
  "\ud800",
  "x\udc00",
  "😀",
  '\x01"a"',
  "\\u0000\\",
  `{"'},`,
  "NULL",
  "\ufeff",
];
const ODD_NAMES = ["a", "A", "a ", "a/b", "../a", "a\nb", "%_*", "é", "e\u0301", "__proto__", "1", "01", "CON", "{a}"];
const LONG_NAMES = ["x", "y"].map((end) => times(22, newVersion).join("") + end.repeat(8));

export const LOG_RULES: Rules = {
  async "a log that was never written is absent"(store) {
    same(await store.read("a"), undefined, "read");
    same(await store.list("", { limit: 10 }), [], "list");
    same([await store.remove("a"), await store.remove("a", newVersion())], [false, false], "remove");
    same(await store.write("a", { expect: newVersion(), version: newVersion() }), false, "a write with a version");
    same(await store.read("a"), undefined, "read after that write");
  },

  async "a write changes what it names, and nothing else"(store) {
    let log = {
      key: "a",
      version: await put(store, "a", {}),
      length: 0,
      head: "",
      listings: {},
      lines: [] as string[],
    };
    same(await store.read("a"), log, "a new log");
    for (const [edit, changed] of [
      [{ head: "h" }, { head: "h" }],
      [{ listings: { l: "s" } }, { listings: { l: "s" } }],
      [{ append: ["1", "2"] }, { length: 2, lines: ["1", "2"] }],
      [
        { append: ["2"], sync: false as const },
        { length: 3, lines: ["1", "2", "2"] },
      ],
      [{}, {}],
      [
        { head: "", listings: {} },
        { head: "", listings: {} },
      ],
    ] as [object, object][]) {
      log = { ...log, ...changed, version: await put(store, "a", edit, log.version) };
      same(await store.read("a"), log, `read after ${JSON.stringify(edit)}`);
    }
  },

  async "read gives the lines from a position on"(store) {
    const lines = times(12, String);
    await put(store, "a", { append: lines.slice(5) }, await put(store, "a", { append: lines.slice(0, 5) }));
    for (const from of [0, 1, 5, 11, 12, 13, Infinity]) {
      const log = await store.read("a", from);
      same([log?.length, log?.lines], [12, lines.slice(from)], `read from ${from}`);
    }
  },

  async "a write with the wrong version changes nothing"(store) {
    const stale = await put(store, "a", { append: ["1"] });
    await put(store, "a", { head: "h", listings: { l: "s" } }, stale);
    const before = await store.read("a");
    for (const expect of [undefined, stale, newVersion()]) {
      const change = { expect, version: newVersion(), keep: 0, append: ["x"], head: "x", listings: { x: "x" } };
      same(await store.write("a", change), false, "the write");
      same([await store.read("a"), await keysIn(store, "l"), await keysIn(store, "x")], [before, ["a"], []], "the log");
    }
  },

  async "repeating the latest write succeeds and changes nothing"(store) {
    const first = { expect: undefined, version: newVersion(), append: ["1"] };
    const second = { expect: first.version, version: newVersion(), append: ["2"] };
    const results = [];
    for (const change of [first, first, second, second, first]) results.push(await store.write("a", change));
    same(results, [true, true, true, true, false], "two writes twice each, and the first again,");
    same((await store.read("a"))?.lines, ["1", "2"], "read");
  },

  async "keep erases the later lines before append"(store) {
    let version = await put(store, "a", { keep: 3, append: ["1", "2", "3"], head: "h", listings: { l: "s" } });
    for (const [keep, append, lines] of [
      [9, ["4"], ["1", "2", "3", "4"]],
      [2, ["5"], ["1", "2", "5"]],
      [1, [], ["1"]],
      [0, [], []],
      [0, ["6"], ["6"]],
    ] as [number, string[], string[]][]) {
      version = await put(store, "a", { keep, append }, version);
      const log = { key: "a", version, length: lines.length, head: "h", listings: { l: "s" }, lines };
      same([await store.read("a"), await keysIn(store, "l")], [log, ["a"]], `read and list after keep: ${keep}`);
    }
  },

  async "remove erases a log and its listings, if it has the version"(store) {
    for (const hasVersion of [true, false]) {
      const version = await put(store, "a", { append: ["1"], head: "h", listings: { l: "s" } });
      same(await store.remove("a", newVersion()), false, "remove with another version");
      same(await store.remove("a", hasVersion ? version : undefined), true, "remove");
      same([await store.read("a"), await keysIn(store, ""), await keysIn(store, "l")], [undefined, [], []], "the log");
      same(await store.write("a", { expect: version, version: newVersion() }), false, "a write to the removed log");
    }
    const version = await put(store, "a", {});
    same(await store.read("a"), { key: "a", version, length: 0, head: "", listings: {}, lines: [] }, "a new log");
    same(await keysIn(store, "l"), [], "the old log's listing");
  },

  async "any string is a line or a head"(store) {
    let version = await put(store, "a", { append: ODD_TEXTS });
    same((await store.read("a"))?.lines, ODD_TEXTS, "read");
    for (const head of ODD_TEXTS) {
      version = await put(store, "a", { head }, version);
      same([(await store.read("a"))?.head, (await store.list("", { limit: 1 }))[0]?.head], [head, head], "the head");
    }
  },

  async "a write may have a long line, or many"(store) {
    const append = ['é"\\\n'.repeat(400_000), ...times(10_000, String)];
    await put(store, "a", { append });
    same((await store.read("a"))?.lines, append, "read");
  },

  async "names differ unless they are equal"(store) {
    const names = [...ODD_NAMES, ...LONG_NAMES];
    for (const name of names) await put(store, name, { head: name, listings: { [name]: name } });
    for (const name of names) {
      const listed = (await store.list(name, { limit: 9 })).map((log) => [log.key, log.sort, log.listings]);
      same(listed, [[name, name, { [name]: name }]], "list");
      same((await store.read(name))?.head, name, "read");
    }
  },

  async "a name that cannot be stored is refused, and never altered"(store) {
    for (const name of ["a\0b", "\ud800", times(200, newVersion).join("")]) {
      const change = { expect: undefined, version: newVersion(), listings: { [name]: name } };
      const isStored = await store.write(name, change).catch(() => false);
      const listed = (await store.list("", { limit: 9 })).map((log) => [log.key, log.listings]);
      same(listed, isStored ? [[name, change.listings]] : [], "list");
      if (isStored) await store.remove(name);
    }
  },

  async "the store shares no object with its caller"(store) {
    const edit = { append: ["1"], listings: { l: "s" } };
    await put(store, "a", edit);
    const [log, [listed]] = [await store.read("a"), await store.list("l", { limit: 1 })];
    for (const lines of [edit.append, log?.lines]) lines?.push("x");
    for (const holder of [edit, log, listed]) Object.assign(holder?.listings ?? {}, { l: "x" });
    const again = await store.read("a");
    same([again?.lines, again?.listings], [["1"], { l: "s" }], "read");
  },

  async "now gives whole epoch milliseconds"(store) {
    const now = await store.now();
    if (!Number.isInteger(now) || Math.abs(now - Date.now()) > 3_600_000) throw new Error(`now() gave ${now}.`);
  },
};
