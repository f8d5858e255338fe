import { keysIn, put, type Rules, same, times } from "./rule.js";

/** JavaScript's `<` puts the last two the other way round, and a locale moves several more. */
const IN_BYTE_ORDER = ["\n", " ", "10", "9", "B", "a", "a\x01", "a b", "a-b", "ab", "é", "\uffff", "😀"];

export const LISTING_RULES: Rules = {
  async "list gives each log's head and sort key"(store) {
    const listings = { l: "s", m: "" };
    const version = await put(store, "a", { append: ["1"], head: "h", listings });
    for (const [listing, sort] of Object.entries({ ...listings, "": "a" })) {
      const listed = [{ key: "a", version, length: 1, head: "h", listings, sort }];
      same(await store.list(listing, { limit: 9 }), listed, `the listing "${listing}"`);
    }
    same([await keysIn(store, "m", { after: "" }), await keysIn(store, "l", { before: "" })], [[], []], 'the bound ""');
    const next = await put(store, "a", { append: ["2"], head: "i" }, version);
    const [log] = await store.list("l", { limit: 9 });
    same([log?.version, log?.length, log?.head], [next, 2, "i"], "list after a write");
  },

  async "a listing is in the order of UTF-8 bytes"(store) {
    for (const name of IN_BYTE_ORDER.toReversed()) await put(store, name, { listings: { l: name } });
    for (const listing of ["", "l"]) {
      same(await keysIn(store, listing), IN_BYTE_ORDER, `the listing "${listing}"`);
      same(await keysIn(store, listing, { reverse: true }), IN_BYTE_ORDER.toReversed(), "the same in reverse");
      for (const [at, name] of IN_BYTE_ORDER.entries()) {
        same(await keysIn(store, listing, { after: name }), IN_BYTE_ORDER.slice(at + 1), "a page with after");
        same(await keysIn(store, listing, { before: name }), IN_BYTE_ORDER.slice(0, at), "a page with before");
      }
    }
  },

  async "a page lies strictly between its bounds, whichever way it runs"(store) {
    for (const n of times(6, Number)) await put(store, `${5 - n}`, { listings: { l: `s${n}`, la: "s", k: "s" } });
    for (const [page, keys] of [
      [{ limit: 2 }, "54"],
      [{ limit: 2, reverse: true }, "01"],
      [{ after: "s1", before: "s5" }, "321"],
      [{ after: "s1", before: "s5", limit: 2, reverse: true }, "12"],
      [{ after: "s", before: "s11" }, "54"],
      [{ after: "s4", before: "s2" }, ""],
    ] as const) {
      same((await keysIn(store, "l", page)).join(""), keys, JSON.stringify(page));
    }
  },

  async "listings replaces all of a log's listings"(store) {
    await put(store, "b", { listings: { moved: "2", left: "1" } });
    const version = await put(store, "a", { listings: { moved: "1", left: "1", kept: "1" } });
    await put(store, "a", { listings: { moved: "3", kept: "1", joined: "1" } }, version);
    for (const [listing, keys] of Object.entries({ moved: ["b", "a"], left: ["b"], kept: ["a"], joined: ["a"] })) {
      same(await keysIn(store, listing), keys, `the listing "${listing}"`);
    }
  },
};
