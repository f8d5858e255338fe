import { cache } from "@thenajs/cache";
import { contextWindow, parallel, Workflow } from "@thenajs/core";
import { checkPlugin } from "@thenajs/core/testing";
import { guard } from "@thenajs/guard";
import MiniSearch from "minisearch";
import { expect, test, vi } from "vitest";
import { pagedResults, toolSearch } from "../src/index.js";
import { appOf, call, lastText, runWith, scripted, shown, simpleTool } from "./harness.js";

const weather = simpleTool("getWeather", "Gives the forecast for a city.");
const refund = simpleTool("refund_order", "Pays a customer back.");
const tools = [weather, refund];
const search = (query) => call("search_tools", { query });

test("it passes checkPlugin", () => checkPlugin(() => toolSearch()));

test("the model sees the always tools, transfers, later plugins' tools, and what it has found", async () => {
  const all = [...tools, simpleTool("help", "Helps."), simpleTool("transfer_to_Billing", "Bills.")];
  const later = { name: "clock", provideTools: () => [simpleTool("now", "Gives the time.")] };
  const plugins = [pagedResults({ maxChars: 1000 }), toolSearch({ always: ["hel*"] }), later];
  const { requests } = await runWith([search("weather"), "Done."], all, plugins);
  const fromTheStart = ["help", "transfer_to_Billing", "read_result", "search_tools", "now"];
  expect(requests.map(shown)).toEqual([fromTheStart, ["getWeather", ...fromTheStart]]);
});

test.each([
  ["FORECAST", ["getWeather"]],
  ["custmer", ["refund_order"]],
  ["ref", ["refund_order"]],
  ["refund_order", ["refund_order"]],
  ["constructor __proto__ (.*", []],
  ["", []],
])("the query %j finds %j", async (query, found) => {
  const { requests, results } = await runWith([search(query), "Done."], tools, [toolSearch()]);
  expect(shown(requests[1])).toEqual([...found, "search_tools"]);
  expect(results[0]?.isError).toBeUndefined();
});

test("a find outlasts the window, and a later turn in another app", async () => {
  const plugins = () => [toolSearch(), contextWindow({ maxTurns: 1 })];
  const first = await runWith([search("weather"), "Done."], tools, plugins());
  const { requests } = await runWith(["Done."], tools, plugins(), { state: JSON.parse(JSON.stringify(first.state)) });
  expect(requests[0]?.messages.map(({ role }) => role)).toEqual(["system", "user"]);
  expect(shown(requests[0])).toEqual(["getWeather", "search_tools"]);
});

test("parallel branches and nested runs each have their own finds", async () => {
  const inner = scripted([search("refund"), "Done."], tools, "Inner");
  const delegate = simpleTool("delegate", "Delegates.", (_, ctx) => ctx.runWorkflow(inner.agent, { prompt: "Go." }));
  const left = scripted([search("weather"), call("delegate"), "Done."], [...tools, delegate], "Left");
  const right = scripted([search("refund"), "Done."], tools, "Right");
  const app = await appOf(
    Workflow({ name: "Both", steps: [parallel([left.agent, right.agent])] })(class {}),
    toolSearch(),
  );
  await app.run({ prompt: "Go." });
  const found = [left, right, inner].map(({ requests }) => shown(requests.at(-1))?.slice(0, -1));
  expect(found).toEqual([["getWeather", "delegate"], ["refund_order"], ["refund_order"]]);
});

test("a guard judges a hidden tool", async () => {
  const execute = vi.fn();
  const plugins = [guard({ deny: ["wipe"] }), toolSearch()];
  const { results } = await runWith([call("wipe"), "Done."], [simpleTool("wipe", "Wipes.", execute)], plugins);
  expect(results[0]).toMatchObject({ isError: true, content: expect.not.stringContaining("no tool named") });
  expect(execute).not.toHaveBeenCalled();
});

test("the same tools are indexed once, even as new objects in each run", async () => {
  const addAll = vi.spyOn(MiniSearch.prototype, "addAll");
  const plugin = toolSearch();
  const fresh = () => tools.map((one) => ({ ...one }));
  for (const _ of [1, 2]) await runWith([search("weather"), search("refund"), "Done."], [fresh], [plugin]);
  expect(addAll).toHaveBeenCalledTimes(1);
  addAll.mockRestore();
});

test("a search of your own is cut to known names and the limit, and is never cached", async () => {
  const ranking = vi.fn(async () => ["unknown", "refund_order", "getWeather"]);
  const plugins = [toolSearch({ search: ranking, limit: 1 }), cache({ tools: ["*"] })];
  const { requests } = await runWith([search("x"), search("x"), "Done."], tools, plugins);
  expect(shown(requests[2])).toEqual(["refund_order", "search_tools"]);
  expect(ranking).toHaveBeenCalledTimes(2);
});

test("a search that returns tools in place of names is an error that says so", async () => {
  const plugin = toolSearch({ search: (_, all) => all as never });
  const { requests } = await runWith([search("x"), "Done."], tools, [plugin]);
  expect(lastText(requests[1])).toMatch(/search\(\).*must be a string/);
});

test("an agent with no tools gets none", async () => {
  const { requests } = await runWith(["Done."], [], [toolSearch(), pagedResults({ maxChars: 1000 })]);
  expect(shown(requests[0])).toEqual([]);
});

test("a bad option and a wrong order are named", async () => {
  expect(() => toolSearch({ limit: 0 })).toThrow('"limit" must be');
  await expect(runWith([], tools, [contextWindow(), toolSearch()])).rejects.toThrow('before "contextWindow"');
});

test.each([
  ["github", "Lists the issues of a GitHub repository."],
  ["postgresql", "Queries PostgreSQL."],
  ["cancelling orders", "Cancels an order."],
  ["天气", "查询某个城市的天气预报"],
  ["slack", "向Slack频道发送消息"],
  ["注文をキャンセル", "顧客の注文をキャンセルします"],
  ["주문 취소", "고객의 주문을 취소합니다"],
  ["طلب", "إلغاء الطلب"],
  ["Rechnung", "Erstellt eine Monatsrechnung."],
  ["cafe\u0301", "Trouve un café."],
  ["telephone", "Cherche un numéro de téléphone."],
  ["заказ", "Отменяет заказы клиента."],
])("the query %j finds the tool that says %j", async (query, description) => {
  const wanted = { ...tools[0], name: "wanted", description };
  const { results } = await runWith(
    [search(query), "Done."],
    [...tools.filter(({ name }) => name !== "refund_order"), wanted],
    [toolSearch()],
  );
  expect(results[0].content.split("\n")[1]).toBe("- wanted");
});

test("a search that finds nothing gives the names, and shows no tool", async () => {
  const { requests, results } = await runWith([search("xyzzy"), "Done."], tools, [toolSearch()]);
  expect(results[0].content).toContain("getWeather");
  expect(shown(requests[1])).toEqual(["search_tools"]);
});
