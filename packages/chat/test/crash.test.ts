import { durable } from "@thenajs/durable";
import { describe, expect, onTestFinished, test } from "vitest";
import { useStores } from "#support/stores";
import { submission, textsOf, toolsOf } from "./desk.js";
import { atRest, reading, useServers } from "./servers.js";

const serversOn = useServers();

describe.each(useStores())("on %s", (_, newStore) => {
  /** Starts a server that hangs at `hangAt` in a turn for `text`, and a sound one beside it. */
  async function hung(hangAt, text, options = {}) {
    const store = newStore();
    const { serve, logged } = serversOn(store);
    const [first, second] = await Promise.all([serve({ hangAt }), serve(options)]);
    const reader = reading(await first.request("POST", "", submission("m1", text)));
    await first.prints("hanging");
    const journal = durable(store);
    onTestFinished(() => journal.dispose());
    return { first, second, reader, serve, logged, journal };
  }

  async function follow(server, text) {
    const reader = reading(await server.request("GET", "/t/stream"));
    await expect.poll(reader.text, { timeout: 20_000 }).toBe(text);
    return reader;
  }

  test("a turn that is killed in mid-text goes on, with its text once and its tool run once", async () => {
    const { first, second, logged, journal } = await hung("text", "lookup 1");
    const follower = await follow(second, "Re: ");
    expect((await second.request("POST", "/t/send", { id: "m2", text: "and this" })).status).toBe(204);
    await first.kill();

    // The follower has seen text that the resume drops, so it is told to reconnect.
    expect(await follower.ended).toEqual({ text: "Re: ", status: "running" });
    const { status, messages } = await atRest(second);
    expect(status).toBe("done");
    const replies = messages.filter(({ role }) => role === "assistant").flatMap(textsOf);
    expect(replies.join("").match(/<.*?>/g)).toEqual(["<lookup 1>", "<and this>"]);
    expect(replies).not.toContain("Re: ");
    expect(logged("effect")).toEqual(["lookup 1"]);
    expect(logged("error")).toEqual([]);
    await expect.poll(() => journal.runs(), { timeout: 20_000 }).toEqual([]);
  });

  test("a tool that is killed does not run again, and a follower sees the turn to its end", async () => {
    const { first, second, logged } = await hung("tool", "lookup 1");
    const follower = await follow(second, "");
    await first.kill();

    expect(await follower.ended).toEqual({ text: "Re: <lookup 1>", status: "done" });
    expect(toolsOf((await atRest(second)).messages[1])).toMatchObject([{ state: "output-error" }]);
    expect(logged("effect")).toEqual(["lookup 1"]);
  });

  test("a turn that is killed between its save and its clean-up is not run again, and is cleaned up", async () => {
    const { first, second, logged, journal } = await hung("forget", "lookup 1");
    await first.kill();
    expect(await journal.runs()).toHaveLength(1);

    const repeat = reading(await second.request("POST", "", submission("m1", "lookup 1")));
    expect(await repeat.ended).toEqual({ text: "Re: <lookup 1>", status: "done" });
    await expect.poll(() => journal.runs(), { timeout: 20_000 }).toEqual([]);
    expect(logged("effect")).toEqual(["lookup 1"]);
  });

  test("stopping a turn whose process is dead keeps what it showed, and calls nothing", async () => {
    const { first, second, serve, logged, journal } = await hung("text", "lookup 1");
    // Once a follower has the text, it is in the live log. The follower must not take the turn over.
    await follow(second, "Re: ");
    await second.kill();
    await first.kill();

    // A server with a loop would resume the turn before the stop had come.
    const third = await serve({ isServerless: true });
    expect((await third.request("POST", "/t/stop")).status).toBe(204);
    const { status, messages } = await atRest(third);
    expect([status, textsOf(messages[1])]).toEqual(["stopped", ["Re: "]]);
    expect(toolsOf(messages[1])).toMatchObject([{ output: "done" }]);
    expect([logged("effect"), logged("error"), await journal.runs()]).toEqual([["lookup 1"], [], []]);
  });

  test("a resume that is refused leaves the turn stuck, and a new message closes it", async () => {
    const { first, second, logged } = await hung("text", "lookup 1", { name: "Renamed" });
    await first.kill();

    expect((await atRest(second)).status).toBe("stuck");
    await expect.poll(() => logged("error")[0]).toContain("its journal");
    const next = reading(await second.request("POST", "", submission("m2", "hello")));
    expect(await next.ended).toEqual({ text: "Re: <hello>", status: "done" });
    expect(logged("effect")).toEqual(["lookup 1"]);
  });

  test("a turn whose resumes keep dying is closed as failed", async () => {
    const { first, second, serve, logged, journal } = await hung("text", "hello");
    await first.kill();
    for (let deaths = 1; deaths < 10; deaths++) {
      const server = await serve({ hangAt: "text" });
      await server.request("GET", "/t");
      await server.prints("hanging");
      await server.kill();
    }

    expect((await atRest(second)).status).toBe("failed");
    expect(logged("error")).toEqual([expect.stringContaining("10 workers in a row died")]);
    await expect.poll(() => journal.runs(), { timeout: 20_000 }).toEqual([]);
  });

  test("dispose() lets a driver and a follower exit, and leaves the turn to be resumed", async () => {
    const { first, second, reader, serve, logged } = await hung("text", "lookup 1");
    const follower = await follow(second, "Re: ");
    expect((await second.kill("SIGTERM")).signal).toBe(null);
    expect((await first.kill("SIGTERM")).signal).toBe(null);
    for (const { ended } of [reader, follower]) expect(await ended).toEqual({ text: "Re: ", status: "running" });

    const { status, messages } = await atRest(await serve());
    expect([status, textsOf(messages[1])]).toEqual(["done", ["Re: <lookup 1>"]]);
    expect([logged("effect"), logged("error")]).toEqual([["lookup 1"], []]);
  });
});
