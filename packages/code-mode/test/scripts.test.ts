import { setTimeout as sleep } from "node:timers/promises";
import { cache } from "@thenajs/cache";
import { codeMode } from "@thenajs/code-mode";
import { agent, BudgetExceededError, FatalToolError } from "@thenajs/core";
import { checkPlugin, scriptedProvider } from "@thenajs/core/testing";
import { guard } from "@thenajs/guard";
import { timeout } from "@thenajs/resilience";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { gate } from "#support/gate";
import { shop, toolOf } from "./shop.js";

const resultOf = async (code: string, options = {}) => (await shop(code, options)).run();

test("it keeps the rules of a plugin", () => checkPlugin(() => codeMode({ tools: ["crm_*"] })));

test.each([[{}], [{ tools: ["a"], timeoutMs: 0 }], [{ tools: ["a"], memoryBytes: 64 }], [{ tools: ["a"], calls: 1 }]])(
  "the options %j are refused",
  (options) => expect(() => codeMode(options)).toThrow("codeMode()"),
);

test("a script calls tools, and only what it returns enters the history", async () => {
  const { run, paid } = await shop(`
    const orders = await Promise.all([1, 2, 3].map((n) => tools.look({ n })));
    for (const { n, due } of orders) if (due > 10) await tools.pay({ n });
    return { paid: 2 };`);
  const handle = run();
  expect(await handle).toBe('{"paid":2}');
  expect(paid).toEqual([{ n: 2 }, { n: 3 }]);
  expect(handle.state.history.map(({ role }) => role)).toEqual(["user", "assistant", "tool", "assistant"]);
  expect(handle.state.notes).toEqual({});
  expect(handle.usage.toolCalls).toBe(6);
});

describe("the model", () => {
  test("sees the matching tools as signatures, and the others as tools", async () => {
    const tree = z.object({
      get children() {
        return z.array(tree);
      },
    });
    const schema = z.object({
      id: z.int().min(1).describe("An id */ of ours."),
      "ship-to": z.enum(["a", "b"]).nullable().optional(),
      pair: z.tuple([z.string(), z.boolean()]),
      marks: z.record(z.string(), z.number()),
      tree,
    });
    const tools = [toolOf("crm-edit", () => "", { schema }), toolOf("crm_done", () => "", { final: true })];
    const { run, provider } = await shop("", { tools, options: { tools: ["crm*"] } });
    await run();
    const shown = provider.requests[0].tools;
    expect(shown.map(({ name }) => name)).toEqual(["look", "pay", "fail", "crm_done", "run_code"]);
    expect(shown.at(-1).description.split("\n").slice(2)).toEqual([
      "declare const tools: {",
      '  /** The crm-edit tool. */ "crm-edit"(args: { /** An id * / of ours. @integer @minimum 1 */ id: number; ' +
        '"ship-to"?: "a" | "b" | null; /** @maxItems 2 */ pair: [string, boolean]; marks: Record<string, number>; ' +
        "tree: { children: Array<any> } }): Promise<any>;",
      "};",
    ]);
  });

  const remover = {
    name: "remover",
    chat(inv, next) {
      inv.tools = inv.tools.filter(({ name }) => name !== "pay");
      return next();
    },
  };
  test.each([
    ["before", { before: [remover] }],
    ["after", { after: [remover, cache()] }],
  ])("loses a tool that a plugin %s codeMode removes", async (_, plugins) => {
    const { run, paid, provider } = await shop("await tools.pay({})", plugins);
    for (const runId of ["first", "cached"]) expect(await run({ runId })).toContain("There is no tools.pay.");
    expect(JSON.stringify(provider.requests[0].tools)).not.toContain("pay");
    expect(paid).toEqual([]);
  });
});

describe("catch", () => {
  test("handles an error and a denial, and the model still learns of both", async () => {
    const code = `const caught = (error) => [error.message.slice(0, 13), error.denied];
      return [await tools.fail().catch(caught), await tools.pay().catch(caught)];`;
    const { run, paid } = await shop(code, { before: [guard({ deny: ["pay"] })] });
    expect(await run()).toBe(
      '[["Out of stock.",false],["The call to \\"",true]]\n\n(2 of the calls gave an error or were denied: fail, pay.)',
    );
    expect(paid).toEqual([]);
  });

  const retrying = (name) => `for (;;) try { await tools.${name}({}) } catch {}`;

  test("cannot handle a budget", async () => {
    const { run, paid } = await shop(retrying("pay"));
    await expect(run({ budget: { maxToolCalls: 4 } })).rejects.toThrow(BudgetExceededError);
    expect(paid).toHaveLength(3);
  });

  test("cannot handle a fatal error", async () => {
    const execute = vi.fn(() => Promise.reject(new FatalToolError("Gone.")));
    await expect(resultOf(retrying("fatal"), { tools: [toolOf("fatal", execute)] })).rejects.toThrow("Gone.");
    expect(execute).toHaveBeenCalledOnce();
  });

  test("cannot handle an abort", async () => {
    const execute = vi.fn((_, ctx) => ctx.run.abort(new Error("Stop.")));
    await expect(resultOf(retrying("stop"), { tools: [toolOf("stop", execute)] })).rejects.toThrow("Stop.");
    expect(execute).toHaveBeenCalledOnce();
  });

  test("cannot handle an unknown outcome, even if a hook makes the result anew", async () => {
    const execute = vi.fn(() => new Promise(() => {}));
    const limit = timeout({ toolMs: 20 });
    const onlyHang = { name: "limit", tool: (inv, next) => (inv.name === "hang" ? limit.tool(inv, next) : next()) };
    const hooks = { afterTool: ({ output, isError }) => ({ content: output, isError }) };
    const result = await resultOf(retrying("hang"), { tools: [toolOf("hang", execute)], after: [onlyHang], hooks });
    expect(result).toContain("- hang({}) has an unknown outcome.");
    expect(execute).toHaveBeenCalledOnce();
  });
});

test("a script that fails half way ends after its calls, and the model is told of their effects", async () => {
  const slow = toolOf("slow", () => sleep(50, "slept"));
  const code = `await tools.look({ n: 1 }); await tools.pay({ n: 1 });
    await Promise.all([tools.slow({}).then(() => tools.pay({ n: 2 })), tools.fail({})]);`;
  expect((await resultOf(code, { tools: [slow] })).split("\n")).toEqual([
    "The script failed. Error: Out of stock.",
    "It had made these calls with effects:",
    '- pay({"n":1}) was made.',
    "- slow({}) was made.",
    "- fail({}) gave an error.",
  ]);
});

test("chains that a script does not await run to their end", async () => {
  const { run, paid } = await shop("[1, 2].forEach(async (n) => tools.pay(await tools.look({ n }))); return 'ok'");
  expect(await run()).toBe("ok");
  expect(paid).toHaveLength(2);
});

test("the agent's toolConcurrency holds inside a script", async () => {
  let [running, most] = [0, 0];
  const busy = toolOf("busy", async () => {
    most = Math.max(most, ++running);
    await sleep(2);
    running--;
  });
  await resultOf("await Promise.all(Array.from({ length: 9 }, () => tools.busy()))", {
    tools: [busy],
    toolConcurrency: 2,
  });
  expect(most).toBe(2);
});

test.each([
  ["return [typeof process, typeof require, typeof fetch, typeof setTimeout]", /^\[("undefined",?){4}\]$/],
  ["await import('node:fs')", /^The script failed/],
  ["const tools2 = (", /^The script failed/],
  ["const Date = 1, tools = 2; return Date + tools", /^3$/],
  ["return [new Set([1]), new Map([[1, 2]]), new Error('No.'), 1n]", /^\[\[1\],\[\[1,2\]\],"Error: No.","1"\]$/],
  ["return { order: tools.look({ n: 1 }) }", /holds a promise. Await it/],
  ["await tools.look(1)", /takes one object/],
  ["await new Promise(() => {})", /nothing will settle/],
  ["throw { why: 1 }", /It threw {"why":1}/],
  ["const f = () => f() + 1; f()", /^The script failed.*stack/],
  ["return Object.keys(tools)", /^\["look","pay","fail"\]$/],
  ["return [Math.max(1, 2), new Date(0).toISOString(), new Date() instanceof Date]", /^\[2,"1970-01-01T.*",true\]$/],
  ["await globalThis.host.step(JSON.stringify({ calls: [['run_code', {}]] }))", /^The script failed/],
])("%s", async (code, expected) => expect(await resultOf(code)).toMatch(expected));

test("a script cannot reach a transfer", async () => {
  const other = agent({ name: "Other", provider: scriptedProvider(["Taken over."]), prompt: "Help." });
  expect(await resultOf("await tools.transfer_to_Other({})", { handoffs: [other] })).toContain("There is no tools.");
});

describe("limits", () => {
  test.each([
    ["an endless loop", "for (;;) try { for (;;); } catch {}", "computed for too long"],
    ["a huge allocation", "const all = []; for (;;) all.push(new Uint8Array(1e7))", "ran out of memory"],
    ["many small allocations", "let list; for (;;) list = [list, 'x'.repeat(5000)]", "ran out of memory"],
    ["a flood of calls", "await Promise.all(Array.from({ length: 1e4 }, () => tools.pay()))", "more than 50 calls"],
    ["a huge return value", "return 'x'.repeat(5e6)", "value has 5000000 characters"],
  ])("%s gives a clear error", async (_, code, message) => {
    const { run, paid } = await shop(code, { options: { timeoutMs: 5000, maxCalls: 50, memoryBytes: 2 ** 25 } });
    expect(await run()).toContain(message);
    expect(paid).toEqual([]);
  });

  test("the value of a result is freed once the script has let it go", async () => {
    const tools = [toolOf("page", () => Array.from({ length: 1000 }, () => ({})))];
    const code = "let rows = 0; for (let n = 0; n < 200; n++) rows += (await tools.page()).length; return rows;";
    expect(await resultOf(code, { tools, options: { memoryBytes: 2 ** 23 } })).toBe("200000");
  });

  test.each(["for (;;) 'x'.repeat(1e6).indexOf('y')", "for (;;) await 0"])(
    "%s runs into the time limit",
    async (code) => {
      expect(await resultOf(code, { options: { timeoutMs: 100 } })).toContain("computed for too long");
    },
  );

  test("other runs are answered while a script spins", async () => {
    const started = gate();
    const stop = new AbortController();
    const spinning = await shop("await tools.start(); for (;;) 'x'.repeat(1e6).indexOf('y')", {
      tools: [toolOf("start", started.open)],
      options: { timeoutMs: 600_000 },
    });
    const handle = spinning.run({ signal: stop.signal });
    await started.opened;
    expect(await resultOf("return 1 + 1")).toBe("2");
    stop.abort(new Error("Stop."));
    await expect(handle).rejects.toThrow("Stop.");
  });

  test("waiting for a tool does not count as computing", async () => {
    const tools = [toolOf("slow", () => sleep(1200, "late"))];
    expect(await resultOf("return await tools.slow()", { tools, options: { timeoutMs: 1000 } })).toBe("late");
  });

  test("scripts queue while all threads are busy", async ({ onTestFinished }) => {
    const { setMaxWorkers } = await import("run");
    setMaxWorkers(1);
    onTestFinished(() => setMaxWorkers(undefined));
    const numbers = [1, 2, 3, 4, 5];
    expect(await Promise.all(numbers.map((n) => resultOf(`return ${n}`)))).toEqual(numbers.map(String));
  });
});

test("a hook that makes a result anew cannot hide a denial", async () => {
  const hooks = { afterTool: ({ output }) => ({ content: output }) };
  const result = await resultOf("await tools.pay({ n: 1 })", { before: [guard({ deny: ["pay"] })], hooks });
  expect(result).toMatch(/^The script failed.*denied.*\nIt had made no call with effects.$/);
});

test("a fatal error stops the calls that wait for their turn", async () => {
  const tools = [toolOf("fatal", () => Promise.reject(new FatalToolError("Gone.")))];
  const code = "await Promise.all([tools.fatal(), ...Array.from({ length: 200 }, (_, n) => tools.pay({ n }))])";
  const { run, paid } = await shop(code, { tools, toolConcurrency: 1 });
  await expect(run()).rejects.toThrow("Gone.");
  expect(paid).toEqual([]);
});

test("if timeout() cuts a script off, the model is told of its calls", async () => {
  const limit = timeout({ toolMs: 2000 });
  const onlyScripts = {
    name: "limit",
    tool: (inv, next) => (inv.name === "run_code" ? limit.tool(inv, next) : next()),
  };
  await resultOf(""); // Starts a thread, which could take longer than the time limit.
  const tools = [toolOf("hang", () => new Promise(() => {}))];
  expect(await resultOf("await tools.pay({ n: 1 }); await tools.hang()", { tools, after: [onlyScripts] })).toMatch(
    /timed out.*\n.*\n- pay\({"n":1}\) was made.\n- hang\({}\) has an unknown outcome.$/,
  );
});

test.each([
  ["await tools.pay({ ids: new Set([1]) })", [{ ids: [1] }], /^The script returned nothing.*\nIts calls: 1 of pay.$/],
  ["await tools.pay({ n: tools.look({ n: 1 }) })", [], /tools.pay holds a promise. Await it/],
  ["await tools.pay({ n: 1 * undefined })", [], /tools.pay has NaN as its "n"/],
  ["await tools.pay({ n: 'x'.repeat(17e6) })", [], /tools.pay has 17000000 characters, and the limit is/],
  ["return { mean: 0 / 0 }", [], /^{"mean":"NaN"}$/],
  ["const n = ;", [], /not valid JavaScript/],
  ["async function main() { await tools.pay({}); null.n } main()", [{}], /without await, an error.*\n.*1 of pay/],
])("nothing is lost without a word in %s", async (code, expected, told) => {
  const { run, paid } = await shop(code);
  expect(await run()).toMatch(told);
  expect(paid).toEqual(expected);
});
