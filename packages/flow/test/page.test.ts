import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { cache } from "@thenajs/cache";
import { codeMode } from "@thenajs/code-mode";
import { contextWindow, ProviderError, parallel, Workflow } from "@thenajs/core";
import { guard } from "@thenajs/guard";
import { retry } from "@thenajs/resilience";
import { describe, expect, test } from "vitest";
import { eventually, useBrowser } from "#support/browser";
import { executablePath } from "#support/chromium";
import { gate } from "#support/gate";
import { agent, model, toolNamed, watched, worker } from "./apps.js";
import { fixture, install } from "./installed.js";

const prompt = "Work.";

/** A proxy to `url`, which a test can disconnect and reconnect. */
async function cableTo(url: string) {
  const sockets: Socket[] = [];
  let isCut = false;
  const server = createServer((near) => {
    if (isCut) return near.destroy();
    const far = connect(Number(new URL(url).port), "127.0.0.1");
    for (const socket of [near, far]) sockets.push(socket.on("error", () => socket.destroy()));
    near.pipe(far).pipe(near);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const cut = () => {
    isCut = true;
    for (const socket of sockets) socket.destroy();
  };
  return {
    url: `http://127.0.0.1:${(server.address() as any).port}`,
    cut,
    mend: () => {
      isCut = false;
    },
    [Symbol.dispose]() {
      cut();
      server.close();
    },
  };
}

describe.skipIf(!executablePath)("the page", () => {
  const open = useBrowser();

  test("with a token it connects, says what to do, and shows a run when one comes", async () => {
    await using server = await watched(worker(), { token: "open sesame" });
    const { page, texts } = await open(server.url);
    await eventually(() => texts(".empty h1")).toEqual(["Waiting for a run"]);
    await server.app.run({ prompt });
    await eventually(() => texts(".card .name")).toEqual(["small", "work", "small"]);
    expect(await page.locator(".run-row").innerText()).toMatch(/Worker.*Work\..*240 tokens · \$0\.02/s);
  });

  test("the calls of a script are shown under it", async () => {
    const code = "await Promise.all([tools.work({ n: 1 }), tools.work({ n: 2 })])";
    const writer = agent("Writer", model([[["run_code", { code }]]]), [toolNamed("work", () => "worked")]);
    await using server = await watched(writer, {}, [codeMode({ tools: ["work"] })]);
    await server.app.run({ prompt });
    const { page, box } = await open(server.url);
    await page.getByRole("button", { name: "Unfold run_code" }).click();
    const calls = page.locator(".card", { has: page.locator('.name:text-is("work")') });
    await eventually(() => calls.count()).toBe(2);
    const script = await box("run_code").last().boundingBox();
    for (const call of await calls.all()) {
      const { x, y } = await call.boundingBox();
      expect([x > script.x && x < script.x + script.width, y > script.y && y < script.y + script.height]).toEqual([
        true,
        true,
      ]);
    }
  });

  test("runs can be searched, and filtered for errors", async () => {
    await using server = await watched(worker((_, { data }) => ({ content: "Disk full.", isError: data.fails })));
    for (const city of ["Oslo", "Lima", "Limassol"]) {
      await server.app.run({ prompt: `Visit ${city}`, data: { fails: city === "Lima" } });
    }
    const { page, texts } = await open(server.url);
    await eventually(() => texts(".task")).toEqual(["Visit Limassol", "Visit Lima", "Visit Oslo"]);
    await page.keyboard.type("/LIMA worker");
    await eventually(() => texts(".task")).toEqual(["Visit Limassol", "Visit Lima"]);
    await page.getByRole("button", { name: "Errors", exact: true }).click();
    await eventually(() => texts(".task")).toEqual(["Visit Lima"]);
  });

  test("search finds a word well into a long prompt", async () => {
    await using server = await watched(agent("Quick"));
    for (const city of ["Oslo", "Lima"]) await server.app.run({ prompt: `${"Some context. ".repeat(100)}${city}` });
    const { page, texts } = await open(server.url);
    await eventually(() => texts(".sidebar footer")).toEqual(["2 runs"]);
    await page.keyboard.type("/lima");
    await eventually(() => texts(".sidebar footer")).toEqual(["1 of 2 runs"]);
  });

  test("a failure counts once, and its key leads to where it began", async () => {
    const chat = () => Promise.reject(new ProviderError("No such model."));
    const steps = [agent("Fine"), agent("Broken", { ...model(), chat })];
    await using server = await watched(Workflow({ name: "Both", steps })(class {}));
    await expect(server.app.run({ prompt })).rejects.toThrow();
    const { texts, press } = await open(server.url);
    await eventually(() => texts(".next-error")).toEqual(["1 error "]);
    await press("e");
    expect(await texts(".inspector :is(header p, .failure pre)")).toEqual(["chat in Both / Broken", "No such model."]);
  });

  test("the graph follows the end of a run as it grows", async () => {
    const [started, finish] = [gate(), gate()];
    let round = 0;
    const work = () => (++round === 1 ? started.opened : round === 30 ? finish.opened : "worked");
    await using server = await watched(worker(work, 30));
    const run = server.app.run({ prompt });
    const { page, texts } = await open(server.url);
    await eventually(() => texts(".card .name")).toEqual(["small", "work"]);
    started.open();
    await eventually(() => texts(".inspector .figures dd")).toContain("61");
    const running = () => page.locator(".card[data-status=running]").boundingBox();
    await eventually(running).toSatisfy(({ y }) => y > 500 && y < 1000);
    finish.open();
    await run;
  });

  test("parallel branches are side by side, and the next step is below them", async () => {
    const steps = [parallel([agent("Left"), agent("Right")]), agent("Last")];
    await using server = await watched(Workflow({ name: "Fork", steps })(class {}));
    await server.app.run({ prompt });
    const { box } = await open(server.url);
    const [left, right, last] = await Promise.all(["Left", "Right", "Last"].map((name) => box(name).boundingBox()));
    expect(right!.y).toBe(left!.y);
    expect(right!.x).toBeGreaterThan(left!.x + left!.width);
    expect(last!.y).toBeGreaterThan(left!.y + left!.height);
  });

  test("a frame far wider than the pane keeps its title and its first call in sight", async () => {
    const wide = agent("Wide", model([Array.from({ length: 40 }, () => ["work"])]), [toolNamed("work", () => "")]);
    await using server = await watched(Workflow({ name: "Outer", steps: [wide] })(class {}));
    await server.app.run({ prompt });
    const { page, texts, press } = await open(server.url);
    await eventually(() => texts(".inspector h2")).toEqual(["Outer"]);
    await press("j");
    await eventually(() => texts(".inspector h2")).toEqual(["Wide"]);
    const pane = (await page.locator(".graph").boundingBox())!;
    for (const part of [".frame[data-kind=agent] .name", ".frame[data-kind=agent] .fold", ".card[data-kind=chat]"]) {
      await eventually(() => page.locator(part).first().boundingBox()).toSatisfy(
        ({ x, width }) => x >= pane.x && x + width <= pane.x + pane.width,
      );
    }
  });

  test("a nested run starts folded, the keys walk into it, and a link leads straight there", async () => {
    await using server = await watched(worker((_, ctx) => ctx.runWorkflow(agent("Inner"), { prompt })));
    await server.app.run({ prompt });
    const { page, texts, press } = await open(server.url);
    await eventually(() => texts(".card .badge")).toEqual(["2 inside"]);
    await press("2");
    expect(await texts(".row .name")).toEqual(["Worker", "small", "work", "small"]);
    await press("j", "ArrowDown", "ArrowRight", "ArrowRight");
    expect(await texts(".row .name")).toEqual(["Worker", "small", "work", "Inner", "small", "small"]);
    expect(await texts(".inspector h2")).toEqual(["Inner"]);

    const linked = await open(page.url());
    await eventually(() => linked.texts(".row [aria-current=true] .name")).toEqual(["Inner"]);
    await linked.press("ArrowLeft", "ArrowLeft", "ArrowLeft");
    expect(await linked.texts(".row .name")).toEqual(["Worker", "small", "work", "small"]);

    const stale = await open(`${server.url}/#node=gone`);
    await eventually(() => stale.texts(".empty h1")).toEqual(["This node is not here"]);
  });

  test("the inspector shows what was really sent, and which layer changed it", async () => {
    const windowPlugin = { name: "window", chat: contextWindow({ maxTurns: 3 }) };
    const tenant = {
      name: "tenant",
      chat(inv, next) {
        inv.meta({ plan: "pro" });
        return next();
      },
    };
    let round = 0;
    const work = toolNamed("work", () => `result ${++round}`);
    const twoRounds = { ...model(), chat: () => model(round < 2 ? [[["work"]]] : []).chat({ messages: [] } as any) };
    await using server = await watched(agent("Worker", twoRounds, [work]), {}, [tenant, windowPlugin]);
    await server.app.run({ prompt });
    const { texts, box } = await open(server.url);
    await box("small").last().click();
    await eventually(() => texts("[aria-label^=Sent] pre")).toEqual(["Be brief.", "Work.", "{}", "result 2"]);
    expect(await texts("[aria-label=Reply] pre")).toEqual(["Done."]);
    expect(await texts(".layer :is(.name, .did)")).toEqual([
      "tenant",
      "passed on",
      "window",
      "changed messages",
      "small",
      "answered",
    ]);
    expect(await texts(".card [aria-current=true] .badge")).toEqual(["2 dropped", "plan: pro"]);
  });

  test("retries and cache hits are badges, and the totals say what the cache saved", async () => {
    const steady = model();
    let calls = 0;
    const chat = (request) => {
      if (calls++ === 0) throw new ProviderError("Busy.", { status: 503, retryable: true, retryAfterMs: 1 });
      return steady.chat(request);
    };
    await using server = await watched(agent("Flaky", { ...steady, chat }), {}, [cache(), retry({ attempts: 2 })]);
    const { texts, press } = await open(server.url);
    await server.app.run({ prompt });
    await eventually(() => texts(".card .badge")).toEqual(["1 retry"]);
    await server.app.run({ prompt });
    await eventually(() => texts(".card .badge")).toEqual(["cache hit"]);
    await press("3");
    const time = expect.stringMatching(/ms$/);
    expect(await texts("table:last-of-type tbody tr:first-child > *")).toEqual([
      "cache",
      "2",
      "1",
      "–",
      "–",
      time,
      "120",
      "$0.01",
    ]);
  });

  test("a guard that refuses on its second look is the one named, and the tool is not reached", async () => {
    const rewrite = {
      name: "rewrite",
      tool(inv, next) {
        inv.args.force = true;
        return next();
      },
    };
    const noForce = guard({ deny: [{ tool: "work", when: ({ args }) => args.force === true }] });
    await using server = await watched(worker(), {}, [noForce, rewrite]);
    await server.app.run({ prompt });
    const { texts, box } = await open(server.url);
    await box("work").click();
    await eventually(() => texts(".layer .did")).toEqual(["refused", "changed args", "not reached"]);
  });

  test("markup stays text, live and in an exported file", async () => {
    const markup = `</script><!--<script><img src=x onerror="document.title='run'">$&`;
    const echo = toolNamed("echo", (_, ctx) => {
      ctx.meta({ [markup]: markup });
      return markup;
    });
    const rounds: any = [[["echo", { text: markup }], [markup]]];
    await using server = await watched(agent("<b>Agent", { ...model(rounds, markup), model: markup }, [echo]));
    using project = install();
    await server.app.run({ prompt: markup, report: { dir: join(project.dir, "report") } });
    project.flow("report", "--html", "run.html");

    for (const url of [server.url, pathToFileURL(join(project.dir, "run.html")).href]) {
      const { page, texts, press } = await open(url);
      await eventually(() => texts(".task")).toEqual([markup]);
      expect(await texts(".card .name")).toEqual([markup, "echo", markup, markup]);
      await press("j", "j");
      expect(await texts("[aria-label=Meta] :is(dt, dd), [aria-label=Result] pre")).toEqual([markup, markup, markup]);
      for (const key of ["j", "j", "2", "3"]) {
        await press(key);
        expect(await page.locator("img, b, #app script").count()).toBe(0);
      }
      expect(await page.title()).toBe("Thena Flow");
    }
  });

  test("meta under the runtime's own names does not break it", async () => {
    const odd = {
      name: "odd",
      chat(inv) {
        inv.meta({ prompt: "v2", newMessages: [null], newMessagesFrom: 0, costUsd: "free", constructor: null });
        return { assistant: { role: "assistant", content: "Canned." } };
      },
    };
    await using server = await watched(worker(), {}, [odd]);
    await server.app.run({ prompt });
    const { texts, box } = await open(server.url);
    await box("small").click();
    await eventually(() => texts("[aria-label=Reply] pre")).toEqual(["Canned."]);
  });

  test("a report of version 1 opens, in the system's theme and then in the one chosen", async () => {
    using project = install();
    project.flow(fixture, "--html", "run.html");
    const { page, texts, press } = await open(pathToFileURL(join(project.dir, "run.html")).href);
    await eventually(() => texts(".card .badge")).toContain("denied");
    const red = () =>
      page.evaluate(() => Number(getComputedStyle(document.documentElement).backgroundColor.match(/\d+/)));
    expect(await red()).toBeGreaterThan(200);
    await page.emulateMedia({ colorScheme: "dark" });
    expect(await red()).toBeLessThan(50);
    await press("t");
    await page.reload();
    expect(await red()).toBeGreaterThan(200);
  });

  test("after a broken connection no event is lost or doubled", async () => {
    const hold = gate();
    await using server = await watched(worker(() => hold.opened, 2));
    using cable = await cableTo(server.url);
    const first = server.app.run({ prompt: "First" });
    const { page, texts } = await open(`${cable.url}/#view=timeline`);
    await eventually(() => texts(".row[data-status=running] .name")).toEqual(["Worker", "work"]);
    await page.locator(".row[data-kind=tool] a").click();
    await eventually(() => texts("[aria-label='Waiting for'] p")).toEqual(["The tool"]);

    cable.cut();
    await eventually(() => texts(".connection")).toEqual(["Reconnecting"]);
    expect(await texts(".row[data-status=unknown] .name")).toEqual(["Worker", "work"]);
    expect(await texts("[aria-label='Waiting for']")).toEqual([]);
    hold.open();
    await first;
    await server.app.run({ prompt: "Second" });
    cable.mend();

    await eventually(() => texts(".task")).toEqual(["Second", "First"]);
    expect(await texts(".row[data-status=ok] .name")).toEqual(["Worker", "small", "work", "small", "work", "small"]);
    expect(await texts(".run-row .figures")).toEqual(Array(2).fill(expect.stringContaining("360 tokens")));
    expect(await texts(".notice")).toEqual([]);
  });

  test("a large run with a huge result puts only what is in sight in the document", async () => {
    let calls = 0;
    const result = () => (calls++ === 0 ? "word ".repeat(1_000_000) : "small");
    await using server = await watched(worker(result, 300));
    const { page, texts, press } = await open(server.url);
    await server.app.run({ prompt });
    await eventually(() => texts(".inspector .figures dd")).toContain("602");
    await page.locator(".graph").hover();
    await page.mouse.wheel(0, 5000);
    await eventually(() => page.locator(".box [aria-current=true] .title").boundingBox()).toSatisfy(
      ({ y }) => y < -4000,
    );
    await press("j", "j");
    await eventually(() => texts(".card [aria-current=true] .name")).toEqual(["work"]);
    expect(await texts("[aria-label=Result] .more")).toEqual([expect.stringContaining("5,000,000 characters")]);
    for (const view of ["1", "2"]) {
      await press(view, "j");
      expect(await page.evaluate(() => document.getElementById("app")!.innerHTML.length)).toBeLessThan(100_000);
    }
  });

  test("a list of 1,000 runs puts only what is in sight in the document", async () => {
    await using busy = await watched(agent("Quick"));
    const list = await open(busy.url);
    await eventually(() => list.texts(".connection")).toEqual(["Live"]);
    for (let count = 0; count < 1000; count++) await busy.app.run({ prompt });
    await eventually(() => list.texts(".sidebar footer")).toEqual(["1,000 runs"]);
    expect(await list.page.locator(".run-row").count()).toBeLessThan(30);
  });
});
