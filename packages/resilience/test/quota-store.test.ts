import { quota } from "@thenajs/resilience";
import { memory, type Store } from "@thenajs/store";
import { postgres } from "@thenajs/store/postgres";
import { expect, onTestFinished, test, vi } from "vitest";
import { hasPostgres, startPostgres } from "#support/postgres";
import { tempDir } from "#support/stores";
import { after, model, reply, stage } from "./stage.js";

const paid = () => reply("hi", { promptTokens: 100 });
const daily = (store?: Store) => quota({ key: (run) => run.data.tenant, period: "day", maxTokens: 1e9, store });

/** Makes one call for each tenant, as a process that then exits would. */
async function serve(store: Store | undefined, ...tenants: string[]) {
  const { app, start } = await stage(model("p", paid), [daily(store)]);
  for (const tenant of tenants) expect(await start({ data: { tenant } })).toBe("hi");
  await app.dispose();
}

test("by default the totals are files, which survive a restart", async () => {
  const cwd = process.cwd();
  process.chdir(tempDir());
  onTestFinished(() => process.chdir(cwd));
  await serve(undefined, "a");
  await serve(undefined, "a");
  expect((await daily().usage("a")).tokens).toBe(200);
});

test.skipIf(!hasPostgres)("apps that charge one key at once on Postgres lose nothing", async () => {
  const server = await startPostgres();
  onTestFinished(server.stop);
  const store = postgres(server.url);
  await Promise.all(Array.from({ length: 8 }, () => serve(store, ...Array(10).fill("a"))));
  expect((await daily(store).usage("a")).tokens).toBe(8000);
  await store.close();
});

test("any string is a tenant's key", async () => {
  const store = memory();
  const tenants = ["a", "A", "\0", "\ud800", "\ud801", "x".repeat(5000), "x".repeat(5001)];
  await serve(store, ...tenants);
  for (const tenant of tenants) expect((await daily(store).usage(tenant)).tokens).toBe(100);
});

test("a total stays small and right while many processes come and go", async () => {
  const store = memory();
  const lasting = await stage(model("p", paid), [daily(store)]);
  await lasting.start({ data: { tenant: "a" } });
  for (let n = 0; n < 100; n++) await serve(store, "a");
  await lasting.start({ data: { tenant: "a" } });
  await lasting.app.dispose();
  expect((await daily(store).usage("a")).tokens).toBe(10_200);
  expect((await store.list("", { limit: 1 }))[0]!.head.length).toBeLessThan(2000);
});

test("a charge counts once when the store takes it and then fails", async () => {
  const store = memory();
  let failures = 0;
  const write: Store["write"] = async (key, change) => {
    const result = await store.write(key, change);
    if (failures === 0) return result;
    failures--;
    throw new Error("The reply was lost.");
  };
  const provider = model("p", () => {
    failures = 2;
    return paid();
  });
  const { app, start } = await stage(provider, [daily({ ...store, write })]);
  await start({ data: { tenant: "a" } });
  // The memory store waits for no timer, so both tries have failed by now.
  await after(0);
  expect(failures).toBe(0);
  await app.dispose();
  expect((await daily(store).usage("a")).tokens).toBe(100);
});

test("the totals of a period are removed from a day after its end", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const store = memory();
  for (const day of ["01", "02", "03"]) {
    vi.setSystemTime(`2031-01-${day}T12:00Z`);
    await serve(store, "a", "b");
  }
  const days = (await store.list("", { limit: 9 })).map(({ key }) => key.split(":")[1]);
  expect(days).toEqual(["2031-01-02", "2031-01-02", "2031-01-03", "2031-01-03"]);
});

test("a store of your own may have a `client`", async () => {
  const store = { ...memory(), client: { query() {} } };
  await serve(store, "a");
  expect((await daily(store).usage("a")).tokens).toBe(100);
});

test("a store that could never remove old totals is refused", () => {
  const { read, write } = memory();
  expect(() => daily({ read, write } as Store)).toThrow(/store/);
});

test("on a disk that cannot be written, the refusal says to pass a store", async () => {
  const write = () => Promise.reject(Object.assign(new Error("read-only file system"), { code: "EROFS" }));
  const store: Store = { ...memory(), write };
  const { start } = await stage(model("p", paid), [daily(store)]);
  await start({ data: { tenant: "a" } });
  expect((await start({ data: { tenant: "a" } })).message).toMatch(/read-only file system.*Give quota\(\) a "store"/);
  store.write = memory().write;
});
