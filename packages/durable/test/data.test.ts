import { join } from "node:path";
import { serialize } from "node:v8";
import * as core from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { cassette, durable } from "@thenajs/durable";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { reviveOutput } from "../src/journal/values.js";
import { agent, appWith, asksFor, call, spyTool, tempDir } from "./setup.js";

/** Runs a tool that returns `data`, replays that run, and gives the data that the replay saw. */
async function replayed(plugin, data, dir = tempDir()) {
  const look = spyTool("look", () => ({ content: "found", data }));
  let seen: unknown;
  class Looker {
    afterTool({ data }) {
      seen = data;
    }
  }
  for (const mode of ["record", "replay"]) {
    const app = await appWith(agent("A", asksFor([call("look")]), [look], {}, Looker), plugin(dir, mode));
    await app.run({ runId: "r1", prompt: "Go." });
  }
  expect(look.calls).toHaveLength(1);
  return seen as never as Record<string, never>;
}

const journal = (dir) => durable({ dir });
const tape = (dir, mode) => cassette({ file: join(dir, "tape.json"), mode });

describe.each([
  ["a journal", journal],
  ["a cassette", tape],
])("%s", (_, plugin) => {
  test("brings back a URL, URLSearchParams and Headers, wherever they are in a tool's data", async () => {
    const url = new URL("https://example.com/a?b=1");
    const query = new URLSearchParams("a=1&a=2");
    const data = await replayed(plugin, {
      list: [url],
      map: new Map([["q", query]]),
      headers: new Headers({ a: "1" }),
    });
    expect(data.list).toEqual([url]);
    expect(String(data.map.get("q"))).toBe("a=1&a=2");
    expect([...data.headers]).toEqual([["a", "1"]]);
    expect(await replayed(plugin, url)).toEqual(url);
  });

  test("brings back an error's message, name and fields", async () => {
    const fields = { name: "HttpError", code: 404, body: { id: 1 } };
    const { error, timeout } = await replayed(plugin, {
      error: Object.assign(new Error("not found"), fields),
      timeout: new DOMException("late", "TimeoutError"),
    });
    expect(error).toBeInstanceOf(Error);
    expect(error).toMatchObject({ message: "not found", ...fields });
    expect(timeout).toMatchObject({ name: "TimeoutError", message: "late" });
  });

  test("brings back what an error holds in its fields, its cause and its list of errors", async () => {
    const url = new URL("https://example.com/a");
    const cause = Object.assign(new Error("refused"), { code: "ECONNREFUSED", url });
    const { error, all } = await replayed(plugin, {
      error: Object.assign(new TypeError("fetch failed", { cause }), { request: { url } }),
      all: new AggregateError([cause], "none answered"),
    });
    const held = [error.request, error.cause, all.errors[0]];
    expect(held.map((part) => String(part.url))).toEqual([url.href, url.href, url.href]);
    expect([error.name, error.cause.code, all.name]).toEqual(["TypeError", "ECONNREFUSED", "AggregateError"]);
  });

  test("warns of an object that it cannot bring back, and lets the run end", async () => {
    const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    await replayed(plugin, { signal: new AbortController().signal, at: new Date(0), none: [] });
    expect(warn.mock.calls).toEqual([[expect.stringMatching(/AbortSignal.*tool "look"/), "ThenaWarning"]]);
  });
});

test("a journal brings back an error's class and stack, and an error that holds itself", async () => {
  const error = new RangeError("far");
  error.cause = { error };
  const seen = await replayed(journal, error);
  expect(seen).toBeInstanceOf(RangeError);
  expect(seen.stack).toBe(error.stack);
  expect(seen.cause.error).toBe(seen);
});

test("a cassette masks the secrets in a URL, Headers and an error", async () => {
  const { url, headers, error } = await replayed(tape, {
    url: new URL("https://example.com/?api_key=example1"),
    headers: new Headers({ authorization: "Bearer example2" }),
    error: new Error("password=example3"),
  });
  expect([url.search, ...headers.values(), error.message, error.stack].join()).not.toMatch(/example\d/);
});

test("data that 69bfd14 stored comes back whole", () => {
  const data: Record<string, unknown> = { error: new RangeError("far"), at: new Date(0), ids: new Set([1n]) };
  data.self = new Map([["all", data]]);
  expect(reviveOutput({ content: "", clonedData: serialize(data).toString("base64") }).data).toEqual(data);
});

test("a journal has the state as it was when run() was called", async () => {
  const journal = durable({ dir: tempDir() });
  const desk = core.agent({ name: "Desk", provider: scriptedProvider(["Done."]), prompt: "Help." });
  const app = await core.Thena.create(desk).use(journal);
  const state = { memory: ["one"] };
  const run = app.run({ runId: "r", prompt: "Go.", state });
  state.memory.push("two");
  await run;
  expect((await journal.input("r")).state).toEqual({ memory: ["one"] });
});
