import { existsSync } from "node:fs";
import { join } from "node:path";
import { postgres } from "@thenajs/store/postgres";
import { describe, expect, onTestFinished, test } from "vitest";
import { executablePath } from "#support/chromium";
import { hasPostgres, usePostgres } from "#support/postgres";
import { Orders } from "../src/desk/orders.js";
import { accountsIn, startDesk, useProfiles } from "./desk.js";
import { launch } from "./launch.js";

describe.runIf(executablePath && hasPostgres)("on Postgres", () => {
  const database = usePostgres("fsync=off");
  const { visit, askForRefund } = useProfiles();

  function connect(schema?) {
    const store = postgres(database.url, { schema });
    onTestFinished(() => store.close());
    return store;
  }

  test("a second server has the first one's threads, keys and refunds, and neither writes a file", async () => {
    const start = () => startDesk({ DATABASE_URL: database.url });
    const first = await start();
    const { tab } = await askForRefund(first);
    await first.kill();
    const second = await start();
    const office = await visit(first.staffUrl.replace(first.url, second.url));
    await office.button("Approve").click();
    await tab.page.goto(tab.page.url().replace(first.url, second.url));
    await tab.sees("Refunded $64.00");
    await office.lists("article .outcome", "Paid. Approved by Sam.");
    expect(await accountsIn(connect())).toMatchObject([{ changes: [{ order: 1041, status: "refunded" }] }]);
    expect([first, second].map(({ cwd }) => existsSync(join(cwd, ".thena/desk")))).toEqual([false, false]);
  });

  test("of ten refunds of one order that race, one is made, and only that one can be repeated", async () => {
    const stores = [connect("race"), connect("race")];
    const refund = (index) =>
      new Orders(stores[index % 2], "ann").change({ order: 1041, status: "refunded", key: `call ${index}` });
    const race = async () =>
      (await Promise.allSettled(Array.from({ length: 10 }, (_, index) => refund(index)))).map(({ status }) => status);
    const outcomes = await race();
    expect(outcomes.filter((outcome) => outcome === "fulfilled")).toHaveLength(1);
    expect(await race()).toEqual(outcomes);
    expect(await accountsIn(stores[0])).toMatchObject([{ changes: [{ order: 1041 }] }]);
  });

  test("of an approval and a rejection that race, the record holds the one that took effect", async () => {
    const desk = await startDesk({ DATABASE_URL: database.url, STAFF: "Ann,Bo" });
    const { tab } = await askForRefund(desk);
    const as = (index) => ({ authorization: `Bearer ${desk.staffUrls[index].split("#")[1]}` });
    const latest = async () =>
      ((await (await fetch(`${desk.url}api/refunds`, { headers: as(0) })).json()) as any).refunds[0];
    const url = `${desk.url}api/refunds/${(await latest()).id}`;
    const [yes, no] = await Promise.all(
      [true, false].map((approved, index) =>
        fetch(url, { method: "POST", headers: as(index), body: JSON.stringify({ approved }) }),
      ),
    );
    expect([yes.status, no.status].sort()).toEqual([204, 409]);
    await tab.sees(yes.ok ? "Refunded $64.00" : "That was not approved");
    expect(await latest()).toMatchObject(
      yes.ok ? { outcome: "paid", decision: { by: "Ann" } } : { outcome: "rejected", decision: { by: "Bo" } },
    );
  });

  test("a database that does not exist is named at the start", async () => {
    const server = launch({ DATABASE_URL: `${database.url}_missing`, FLOW_PORT: "0" }, undefined, ["--chat"]);
    expect([await server.exit, server.printed]).toEqual([1, expect.stringContaining("Check DATABASE_URL.")]);
  });
});
