import { expect, test, vi } from "vitest";
import { calls, collect, setup, tick, toolOf } from "./kit.js";

const withLayer = (chat) => setup({ turns: ["raw text"], plugins: [{ name: "p", chat }] });

test("a provider is asked to stream only while someone listens", async () => {
  const { run, provider, ends } = await setup({ turns: ["quiet", "a b"] });
  await run();
  const heard = [];
  await run().onToken((text, source) => heard.push([text, source]));
  const source = { id: ends("chat")[1].id, agent: "Main" };
  expect(provider.requests[0].onToken).toBeUndefined();
  expect(heard).toEqual([
    ["a ", source],
    ["b", source],
  ]);
});

test("streams that are taken at once miss nothing, though read after the run", async () => {
  const long = "w ".repeat(5000);
  const { run, events } = await setup({
    turns: [{ ...calls("t"), content: "Wait. " }, long],
    tools: [toolOf("t", () => "")],
  });
  const handle = run();
  const { textStream, eventStream } = handle;
  await handle;
  expect((await collect(textStream)).join("")).toBe(`Wait. ${long}`);
  expect(await collect(eventStream)).toEqual(events);
});

test("subscribing later throws", async () => {
  const handle = (await setup()).run();
  await tick();
  for (const late of [
    () => handle.textStream,
    () => handle.eventStream,
    () => handle.onEvent(tick),
    () => handle.onToken(tick),
  ]) {
    expect(late).toThrow(/same tick/);
  }
});

test("a stream gives what was said and then the run's failure, which is then not unhandled", async () => {
  const fails = ({ onToken }) => onToken("half") ?? new Error("cut");
  const stream = (await setup({ turns: [fails] })).run().textStream[Symbol.asyncIterator]();
  expect((await stream.next()).value).toBe("half");
  await expect(stream.next()).rejects.toThrow("cut");
  await tick();
});

test("leaving a stream early, or throwing in a listener, does not touch the run", async () => {
  const onObserverError = vi.fn();
  const handle = (await setup({ turns: ["a b c"], app: { onObserverError } })).run();
  handle.onToken(() => JSON.parse("{"));
  for await (const _ of handle.textStream) break;
  expect(await handle).toBe("a b c");
  expect(onObserverError).toHaveBeenCalledTimes(3);
});

test("a layer's own answer is sent as one token", async () => {
  const { run } = await withLayer(() => ({ assistant: { role: "assistant", content: "from a cache" } }));
  expect(await collect(run().textStream)).toEqual(["from a cache"]);
});

test("a layer can change the stream, or clear it to check the reply first", async () => {
  const shouts = await withLayer((inv, next) => {
    const { onToken } = inv;
    inv.onToken = (text) => onToken(text.toUpperCase());
    return next();
  });
  expect(await collect(shouts.run().textStream)).toEqual(["RAW ", "TEXT"]);

  const checks = await withLayer(async (inv, next) => {
    inv.onToken = undefined;
    return { assistant: { ...(await next()).assistant, content: "checked" } };
  });
  expect(await collect(checks.run().textStream)).toEqual(["checked"]);
});
