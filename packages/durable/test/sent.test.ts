import { join } from "node:path";
import { scriptedProvider } from "@thenajs/core/testing";
import { cassette, durable } from "@thenajs/durable";
import { memory } from "@thenajs/store";
import { describe, expect, test } from "vitest";
import { agent, appWith, call, failsOnce, flow, linesOf, spyTool, tempDir, useStores } from "./setup.js";

const run = { prompt: "Go.", runId: "r1" };
const said = ({ state }) => state.history.map(({ content }) => content || "call").join(" ");

/** Calls `work` once, then answers. `onRequest` gets the request's messages first. */
const model = (onRequest = (_messages) => {}) =>
  scriptedProvider(({ messages }) => {
    onRequest(messages);
    return messages.some(({ role }) => role === "tool") ? "Done." : { toolCalls: [call("work")] };
  });

describe.each(useStores())("on %s", (_, store) => {
  test("a resume delivers a message at the same place, once, and a new one after the replay", async () => {
    const crash = failsOnce();
    const work = spyTool("work", () => String(first.send("Blue.", { id: "m1" })));
    const provider = model((messages) => messages.some(({ sent }) => sent) && crash());
    const app = await appWith(agent("A", provider, [work]), durable(store()));
    const first = app.run(run);
    await expect(first).rejects.toThrow("crash");
    expect(first.unread).toEqual([]);

    const second = app.run({ ...run, stream: true });
    second.send("Large.");
    second.send("Blue.", { id: "m1" });
    const delivered = [];
    for await (const { type, message, replayed } of second.parts()) {
      if (type === "message") delivered.push([message.content, message.id, replayed]);
    }
    expect(said(second)).toBe("Go. call true Blue. Large. Done.");
    expect(delivered).toEqual([
      ["Blue.", "m1", true],
      ["Large.", undefined, undefined],
    ]);

    const third = app.run(run);
    third.send("Too late.");
    await third;
    expect([said(third), third.unread.length, work.calls.length]).toEqual([said(second), 1, 1]);
  });
});

test("a message is stored before the model sees it", async () => {
  const journal = durable({ store: memory() });
  const journals = [];
  const provider = model(() => journals.push(linesOf(journal).then(String)));
  const app = await appWith(agent("A", provider, [spyTool("work", () => handle.send("Blue."))]), journal);
  const handle = app.run({ ...run, tags: { tenant: "a" } });
  await handle;
  expect(await journals[0]).not.toContain("Blue.");
  expect(await journals[1]).toContain("Blue.");
});

test("a message that a later agent read is not given to an earlier one on a resume", async () => {
  const crash = failsOnce();
  const steps = [
    agent(
      "A",
      scriptedProvider(() => "a"),
    ),
    () => void first.send("Blue.", { id: "m1" }),
  ];
  const app = await appWith(
    flow(
      ...steps,
      agent(
        "B",
        scriptedProvider(() => crash() ?? "b"),
      ),
    ),
    durable({ dir: tempDir() }),
  );
  const first = app.run(run);
  await expect(first).rejects.toThrow("crash");
  const second = app.run(run);
  second.send("Large.");
  await second;
  expect(said(second)).toBe("Go. a Blue. Large. b");
});

test("a resume that would skip a stored message is refused before it calls a model", async () => {
  const dir = tempDir();
  const first = (await appWith(agent("A", model(failsOnce())), durable({ dir }))).run(run);
  first.send("Blue.");
  await expect(first).rejects.toThrow("crash");
  const provider = model();
  const renamed = await appWith(agent("B", provider), durable({ dir }));
  await expect(renamed.run(run)).rejects.toThrow(/the message that was sent before A\/chat:1/);
  expect(provider.requests).toEqual([]);
});

describe("a cassette", () => {
  async function recorded(options = {}) {
    const file = join(tempDir(), "tape.json");
    const work = spyTool("work", () => String(handle.send("Blue.", { id: crypto.randomUUID() })));
    const appFor = (mode, more = options) => appWith(agent("A", model(), [work], more), cassette({ file, mode }));
    const handle = (await appFor("record")).run(run);
    await handle;
    return appFor;
  }

  test.each([[[]], [["Blue."]]])("delivers a message where it was recorded, when the test sends %j", async (texts) => {
    const handle = (await (await recorded())("replay")).run(run);
    for (const text of texts) handle.send(text, { id: crypto.randomUUID() });
    await handle;
    expect([said(handle), handle.unread]).toEqual(["Go. call true Blue. Done.", []]);
  });

  test("refuses a message that it has not recorded", async () => {
    const handle = (await (await recorded())("replay")).run(run);
    handle.send("Red.");
    await expect(handle).rejects.toThrow(/has no sent message "Red."/);
  });

  test("holds toolChoice for the request that had it", async () => {
    const appFor = await recorded({ toolChoice: "required" });
    expect(await (await appFor("replay")).run(run)).toBe("Done.");
    await expect((await appFor("replay", {})).run(run)).rejects.toThrow(/toolChoice/);
  });
});
