import fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { copyStore, DamagedLog, files, memory, type Store, update } from "@thenajs/store";
import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { start, useBundle } from "#support/processes";
import { tempDir } from "#support/stores";
import { keysIn, linesOf, put, times } from "./logs.js";

afterEach(() => void vi.restoreAllMocks());

const filesIn = (dir: string) =>
  fs
    .readdirSync(dir, { recursive: true, encoding: "utf8" })
    .map((name) => join(dir, name))
    .filter((path) => fs.statSync(path).isFile());

/** A log of three writes, and its file. */
async function threeWrites() {
  const store = files({ dir: tempDir() });
  for (const line of ["one", "two", "three"]) await put(store, "a", { append: [line], listings: { l: "1" } });
  const [file] = filesIn(join(store.dir, "store-v1/logs")) as [string];
  await put(store, "b", { listings: { l: "2" } });
  return { store, file, text: fs.readFileSync(file, "utf8") };
}

test("it makes no folder until the first write, and then one that only the owner can read", async () => {
  const dir = join(tempDir(), "new");
  const store = files({ dir: pathToFileURL(dir) });
  expect([await store.read("a"), await keysIn(store, ""), await store.remove("a")]).toEqual([undefined, [], false]);
  expect([store.dir, fs.existsSync(dir)]).toEqual([dir, false]);
  await put(store, "a");
  for (const path of [dir, ...filesIn(dir)]) expect(fs.statSync(path).mode & 0o077).toBe(0);
  expect(() => files({ path: dir } as never)).toThrow('has no option "path"');
  expect(() => files(dir as never)).toThrow("must be an object");
});

test("a log that only changes its head stays small and listed, while rivals count in it", async () => {
  const dir = tempDir();
  async function count() {
    const store = files({ dir });
    for (let n = 0; n < 40; n++) {
      await update(store, "a", (log) => ({ head: `${Number(log?.head ?? 0) + 1}`.padEnd(4000), listings: { l: "1" } }));
    }
  }
  await Promise.all([count(), count(), count()]);
  expect((await files({ dir }).list("l", { limit: 9 })).map(({ head }) => Number(head))).toEqual([120]);
  const sizes = filesIn(join(dir, "store-v1/logs")).map((file) => fs.statSync(file).size);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(100_000);
});

test("two stores on one folder give the same answers as memory", async () => {
  const dir = tempDir();
  const [stores, model] = [[files({ dir }), files({ dir })], memory()];
  const sort = fc.nat(500).map(String);
  const maybe = <T>(value: fc.Arbitrary<T>) => fc.option(value, { nil: undefined, freq: 2 });
  const step = fc.record({
    key: fc.nat(150).map(String),
    kind: fc.nat(9),
    edit: fc.record({
      keep: maybe(fc.nat(9)),
      append: fc.array(fc.string()),
      listings: maybe(fc.dictionary(fc.constantFrom(..."abcdefgh"), sort)),
    }),
    listing: fc.constantFrom("", "a", "b"),
    page: fc.record({ after: maybe(sort), before: maybe(sort), limit: fc.nat(40), reverse: fc.boolean() }),
  });
  for (const [n, { key, kind, edit, listing, page }] of fc.sample(step, { numRuns: 1200, seed: 1 }).entries()) {
    const change = { ...edit, expect: (await model.read(key))?.version, version: `${n}` };
    const results = [];
    for (const store of [stores[n % 2]!, model]) {
      const result = await (kind ? store.write(key, change) : store.remove(key));
      results.push([result, await store.read(key, n % 4), await store.list(listing, page)]);
    }
    expect(results[0]).toEqual(results[1]);
  }
  expect(filesIn(dir).filter((path) => path.endsWith(".snapshot"))).toHaveLength(1);
});

test("what keep and remove erase is gone from the disk", async () => {
  const { store } = await threeWrites();
  const onDisk = () =>
    filesIn(store.dir)
      .map((path) => fs.readFileSync(path, "utf8"))
      .join();
  await put(store, "a", { keep: 2 });
  expect(onDisk()).not.toContain("three");
  await store.remove("a");
  expect(onDisk()).not.toContain("two");
});

test("reads and removals that meet a removal in the same process do not keep taking it over", async () => {
  const store = files({ dir: tempDir() });
  const { renameSync } = fs;
  let renames = 0;
  vi.spyOn(fs, "renameSync").mockImplementation((from, to) => {
    // No timer could end such a loop, as it never gets back to the event loop.
    if (++renames > 50) throw new Error("The removal goes round in circles.");
    renameSync(from, to);
  });
  const rivals = fc.array(fc.tuple(fc.nat(12), fc.constantFrom("read", "remove")), { minLength: 4 });
  for (const calls of fc.sample(rivals, { numRuns: 100, seed: 1 })) {
    await put(store, "a", { append: ["x"] });
    renames = 0;
    const later = calls.map(async ([ticks, method]) => {
      for (let n = 0; n < ticks; n++) await undefined;
      return store[method]("a");
    });
    expect((await Promise.all([store.remove("a"), ...later])).filter((result) => result === true)).toHaveLength(1);
  }
});

test("a write syncs once unless it changes listings, and sync: false does not", async () => {
  const { store } = await threeWrites();
  const syncs = vi.spyOn(fs, "fdatasync");
  await put(store, "a", { append: ["x"], listings: { l: "1" }, sync: false });
  expect(syncs).toHaveBeenCalledTimes(0);
  await put(store, "a", { append: ["x"], listings: { l: "1" } });
  expect(syncs).toHaveBeenCalledTimes(1);
});

test("writes that start together share one sync of the index and one of the folder", async () => {
  const { store } = await threeWrites();
  const [ofFiles, ofFolders] = [vi.spyOn(fs, "fdatasync"), vi.spyOn(fs, "fsync")];
  await Promise.all(times(20, (n) => put(store, `new-${n}`, { listings: { l: "1" } })));
  expect([ofFiles.mock.calls.length, ofFolders.mock.calls.length]).toEqual([21, 1]);
});

test("a head, a write and a page read little, however long the log and the listing are", async () => {
  const dir = tempDir();
  const store = files({ dir });
  for (let n = 0; n < 200; n++) await put(store, "long", { append: ["x".repeat(20_000)], sync: false });
  const listings = (n: number) => Object.fromEntries(times(100, (at) => [`listing-${at}`, `${n}`]));
  for (let n = 0; n < 300; n++) await put(store, `${n}`, { listings: listings(n) });
  const reads = vi.spyOn(fs, "readSync");
  const bytesRead = () => reads.mock.results.reduce((sum, { value }) => sum + value, 0);
  await put(files({ dir }), "long", { append: ["x"] });
  expect(bytesRead()).toBeLessThan(20_000);
  await store.list("listing-7", { limit: 1 });
  const opens = vi.spyOn(fs, "openSync");
  expect(await files({ dir }).list("listing-50", { limit: 5, after: "2" })).toHaveLength(5);
  expect(opens.mock.calls.length).toBeLessThan(10);
});

describe("damage", () => {
  test("a write that a list sees half-written is listed once it is whole", async () => {
    const { store, file, text } = await threeWrites();
    await put(store, "a", { append: ["four"], listings: { moved: "1" } });
    const rest = fs.readFileSync(file, "utf8").slice(text.length + 10);
    fs.truncateSync(file, text.length + 10);
    expect(await keysIn(store, "moved")).toEqual([]);
    fs.appendFileSync(file, rest);
    expect(await keysIn(store, "moved")).toEqual(["a"]);
  });

  test("a last write that is torn at any byte has not happened", async () => {
    const { store, file, text } = await threeWrites();
    for (let end = text.lastIndexOf("\n", text.length - 2) + 1; end < text.length; end += 7) {
      fs.writeFileSync(file, text.slice(0, end) + (end % 2 ? "\0\0\0" : ""));
      expect(await linesOf(store, "a")).toEqual(["one", "two"]);
      await put(store, "a", { append: ["new"], sync: false });
      expect(await linesOf(store, "a")).toEqual(["one", "two", "new"]);
    }
  });

  test.each<[string, (text: string) => string, number]>([
    ["a changed line", (text) => text.replace("two", "tw0"), 2],
    ["a longer line", (text) => text.replace("two", "twoo"), 2],
    ["a shorter line", (text) => text.replace("two", "tw"), 3],
    ["a missing record", (text) => text.replace(/.*two.*\n/, ""), 2],
    ["a changed head", (text) => text.replace('"length":3', '"length":2'), 3],
    ["an added line", (text) => `${text}oops\n`, 4],
    ["a byte order mark", (text) => `\ufeff${text}`, 1],
    ["a change of line ends", (text) => text.replaceAll("\n", "\r\n"), 3],
  ])("%s is reported with its place, and the log can be listed and removed", async (_, edit, line) => {
    const { store, file, text } = await threeWrites();
    fs.writeFileSync(file, edit(text));
    const error = await store.read("a").catch((error) => error);
    expect(error).toBeInstanceOf(DamagedLog);
    expect(error.message).toContain(`${file} is damaged at line ${line}.`);
    expect(await keysIn(store, "l")).toEqual(["a", "b"]);
    expect(await copyStore(store, memory())).toEqual({ copied: 1, damaged: ["a"], conflicts: [] });
    expect(await store.remove("a")).toBe(true);
    expect([await keysIn(store, "l"), fs.existsSync(file)]).toEqual([["b"], false]);
  });

  test("a log whose head cannot be read is listed with no version", async () => {
    const { store, file } = await threeWrites();
    fs.writeFileSync(file, "nonsense\n");
    expect((await store.list("l", { limit: 1 }))[0]).toMatchObject({ key: "a", sort: "1", version: "", head: "" });
  });

  test.each([
    ["missing", (path: string) => fs.rmSync(path)],
    ["damaged", (path: string) => fs.writeFileSync(path, "nonsense\n")],
  ])("an index that is %s is rebuilt", async (_, spoil) => {
    const { store } = await threeWrites();
    for (const path of filesIn(join(store.dir, "store-v1/index"))) spoil(path);
    expect(await keysIn(store, "l")).toEqual(["a", "b"]);
  });

  test("a write that fills the disk fails, and leaves the log and its listings as they were", async () => {
    const { store } = await threeWrites();
    const { writeSync } = fs;
    const half = (fd: number, data: Buffer) => writeSync(fd, data.includes("big") ? data.subarray(0, 20) : data);
    vi.spyOn(fs, "writeSync").mockImplementation(half as never);
    await expect(put(store, "a", { append: ["big"], listings: { m: "1" } })).rejects.toThrow("Is the disk full?");
    expect([await keysIn(store, "l"), await keysIn(store, "m")]).toEqual([["a", "b"], []]);
    await put(store, "a", { append: ["four"] });
    expect(await linesOf(store, "a")).toEqual(["one", "two", "three", "four"]);
  });
});

describe("a writer that stops halfway", () => {
  const textIn = (dir: string) =>
    filesIn(dir)
      .map((path) => fs.readFileSync(path, "utf8"))
      .join();
  const empty = async (store: Store) =>
    store.write("a", { expect: (await store.read("a"))?.version, version: "v", keep: 0 });
  /** Fails the next such call, and gives a way to make it later, as a process does that wakes from a freeze. */
  function stopAt(name: "renameSync" | "unlinkSync") {
    const real = fs[name] as (...paths: unknown[]) => void;
    const spy = vi.spyOn(fs, name).mockImplementationOnce(() => {
      throw new Error("stopped");
    });
    return () => real(...spy.mock.calls[0]!);
  }

  test.each(["remove", "keep"])("in a %s cannot harm the log that follows", async (kind) => {
    const { store } = await threeWrites();
    const wake = stopAt("renameSync");
    await expect(kind === "keep" ? empty(store) : store.remove("a")).rejects.toThrow("stopped");
    await put(store, "a", { append: ["new"] });
    expect(wake).toThrow();
    expect(await linesOf(store, "a")).toEqual(["new"]);
    expect(textIn(store.dir)).not.toContain("three");
  });

  test("in a remove leaves no text once the remove is repeated", async () => {
    const { store } = await threeWrites();
    stopAt("unlinkSync");
    await expect(store.remove("a")).rejects.toThrow("stopped");
    expect(await store.remove("a")).toBe(false);
    expect(textIn(store.dir)).not.toContain("three");
  });

  test("in a remove has the removal synced once the remove is repeated", async () => {
    const { store } = await threeWrites();
    stopAt("unlinkSync");
    await expect(store.remove("a")).rejects.toThrow("stopped");
    const ofFolders = vi.spyOn(fs, "fsync");
    expect([await store.remove("a"), ofFolders.mock.calls.length]).toEqual([false, 1]);
  });

  test("in taking over a remove leaves nothing behind once that remove has ended", async () => {
    const { store } = await threeWrites();
    const { renameSync } = fs;
    let rival: Promise<unknown> | undefined;
    // The first rename has to wait, and a rival gets as far as its own rename meanwhile.
    vi.spyOn(fs, "renameSync")
      .mockImplementationOnce(() => {
        rival = Promise.resolve().then(() => files({ dir: store.dir }).read("a").catch(String));
        throw Object.assign(new Error("busy"), { code: "EBUSY" });
      })
      .mockImplementationOnce((from, to) => {
        renameSync(from, to);
        throw new Error("stopped");
      });
    expect([await store.remove("a"), await rival]).toEqual([true, "Error: stopped"]);
    expect(fs.readdirSync(join(store.dir, "store-v1/scratch"))).toEqual([]);
  });

  test("in a keep leaves a damaged log if its draft is then deleted", async () => {
    const { store } = await threeWrites();
    stopAt("renameSync");
    await expect(empty(store)).rejects.toThrow("stopped");
    fs.rmSync(join(store.dir, "store-v1/scratch"), { recursive: true });
    await expect(store.read("a")).rejects.toBeInstanceOf(DamagedLog);
    expect([await store.remove("a"), await store.read("a")]).toEqual([true, undefined]);
  });
});

describe("under the rules of Windows", () => {
  const refusal = () => Object.assign(new Error("operation not permitted"), { code: "EPERM" });

  test("a file is replaced only once this process has closed it", async () => {
    const { store, file } = await threeWrites();
    const { openSync, closeSync, renameSync } = fs;
    const open = new Map<number, fs.PathLike>();
    vi.spyOn(fs, "openSync").mockImplementation((path, ...rest) => {
      const fd = openSync(path, ...rest);
      open.set(fd, path);
      return fd;
    });
    vi.spyOn(fs, "closeSync").mockImplementation((fd) => {
      open.delete(fd);
      closeSync(fd);
    });
    const renames = vi.spyOn(fs, "renameSync").mockImplementation((from, to) => {
      if ([...open.values()].includes(to)) throw refusal();
      renameSync(from, to);
    });
    await put(store, "a", { keep: 1 });
    expect(await linesOf(store, "a")).toEqual(["one"]);
    expect(renames).toHaveBeenCalledWith(expect.any(String), file);
  });

  test("a rename or a removal that is refused for a moment is tried again", async () => {
    const { store } = await threeWrites();
    for (const name of ["renameSync", "unlinkSync"] as const) {
      const real = fs[name] as (...paths: unknown[]) => void;
      let calls = 0;
      vi.spyOn(fs, name).mockImplementation((...paths: unknown[]) => {
        if (++calls % 3) throw refusal();
        real(...paths);
      });
    }
    const version = crypto.randomUUID();
    expect(await store.write("c", { expect: undefined, version, append: ["1", "2"] })).toBe(true);
    expect(await store.write("c", { expect: version, version: "next", keep: 1 })).toBe(true);
    expect(await store.remove("c")).toBe(true);
  });

  test("keys that differ only in case get names that differ in more", async () => {
    const store = files({ dir: tempDir() });
    for (const key of ["Ab", "aB"]) await put(store, key);
    expect(new Set(fs.readdirSync(join(store.dir, "store-v1/logs")).map((name) => name.toLowerCase())).size).toBe(2);
  });
});

describe("between processes", () => {
  const writer = useBundle(fileURLToPath(new URL("programs/writer.ts", import.meta.url)));

  test("writers that are killed and frozen block nobody, and lose or repeat no confirmed write", async () => {
    const store = files({ dir: tempDir() });
    const writers: ReturnType<typeof start>[] = [];
    const hire = async () => {
      const started = start(process.execPath, writer, store.dir, `w${writers.length}`);
      writers.push(started);
      await started.prints(":2\n");
      return started.child;
    };
    const team = await Promise.all(times(3, hire));
    for (let round = 0; round < Number(process.env.CRASH_POINTS ?? 12); round++) {
      const [frozen, killed] = [round % 3, (round + 1) % 3];
      await sleep(Math.random() * 100);
      team[frozen]!.kill("SIGSTOP");
      team[killed]!.kill("SIGKILL");
      // The new writer gets its writes through while the other is still frozen.
      team[killed] = await hire();
      team[frozen]!.kill("SIGCONT");
    }
    for (const child of team) child.kill("SIGKILL");
    const ends = await Promise.all(writers.map(({ ended }) => ended));
    expect(ends.map(({ signal }) => signal)).toEqual(writers.map(() => "SIGKILL"));

    const keys = ["shared-0", "shared-1", "passing-0", "passing-1", "passing-2"];
    const logs = (await Promise.all(keys.map((key) => store.read(key)))).filter((log) => log !== undefined);
    const stored = logs.slice(0, 2).flatMap(({ key, lines }) => lines.map((line) => `${key} ${line}`));
    const confirmed = ends.flatMap(({ printed }) => printed.trimEnd().split("\n"));
    const unique = new Set(stored);
    expect([unique.size, confirmed.filter((line) => !unique.has(line))]).toEqual([stored.length, []]);
    for (const listing of ["", "moving", "tag-0", "tag-39"]) {
      const members = logs.filter(({ listings }) => !listing || listing in listings).map(({ key }) => key);
      expect((await keysIn(store, listing)).sort()).toEqual(members.sort());
    }
  });
});
