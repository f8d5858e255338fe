import { chatHandler } from "@thenajs/chat";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { hasRedis } from "../support/redis.js";
import { browser, CHAT, PICTURE } from "./app.mjs";
import { OUTCOME_UNKNOWN, openFixture, STORES } from "./open.js";

const textsOf = (thread) => thread.messages.map(({ parts }) => parts.findLast(({ type }) => type === "text")?.text);
const contentsOf = (messages) => messages.map(({ content }) => content).filter(Boolean);

describe.for(STORES)("the threads that 6b0c833 stored in %s", (store) => {
  const it = test.skipIf(store === "redis" && !hasRedis);

  async function open() {
    const opened = await openFixture(`6b0c833/threads-${store}`);
    const errors: unknown[] = [];
    const chat = chatHandler(opened.app, { journal: opened.journal, ...CHAT, onError: (error) => errors.push(error) });
    onTestFinished(() => expect(errors).toEqual([]));
    const ada = browser(chat, "ada");
    const whenDone = (id: string) =>
      vi.waitFor(
        async () => {
          const thread = await ada.get(`/${id}`);
          expect(thread.status).toBe("done");
          return thread;
        },
        { timeout: 20_000 },
      );
    return { ...opened, ada, bob: browser(chat, "bob"), whenDone };
  }

  it("are listed for their owners, the newest first", async () => {
    const { ada, bob, seen } = await open();
    const { threads } = await ada.get();
    expect(threads.map(({ id }) => id)).toEqual(["died", "asked", "paused", "handoff", "edit", "file"]);
    expect(threads).toMatchObject(seen.list.threads);
    expect((await bob.get()).threads).toMatchObject([{ id: "file", title: "Please say Bob." }]);
    expect(textsOf(await bob.get("/file"))).toEqual(["Please say Bob.", "Please say Bob."]);
    expect((await bob.request("/api/chat/edit")).status).toBe(404);
  });

  it.for(["edit", "handoff", "paused", "asked"])("%s loads as it did, with the same ids", async (id) => {
    const { ada, calls, seen } = await open();
    expect(await ada.get(`/${id}`)).toMatchObject(seen.threads[id]);
    expect(calls).toEqual([]);
  });

  it("keep a file for the page and for the model", async () => {
    const { ada, requests, seen } = await open();
    const [question, reply] = (await ada.get("/file")).messages;
    expect(reply).toMatchObject(seen.threads.file.messages[1]);
    const file = { type: "file", mediaType: "image/png", filename: "receipt.png" };
    expect(question).toMatchObject({ id: "m1", parts: [{ text: "Please charge." }, file] });
    // The page needs the bytes, whether they are inline or behind one of the handler's routes.
    const { url } = question.parts[1];
    const response = await (url.startsWith("data:") ? fetch(url) : ada.request(url));
    expect(Buffer.from(await response.arrayBuffer()).toString("base64")).toBe(PICTURE.data);

    await ada.say("file", "m2", "Please go on.");
    expect(requests).toHaveLength(1);
    expect(requests[0][0].attachments).toMatchObject([PICTURE]);
    expect(contentsOf(requests[0])).toEqual([
      "Please charge.",
      "Charged 7.",
      "Please charge. | Charged 7.",
      "Please go on.",
    ]);
  });

  it("go on from an edit, without the turns that it cut", async () => {
    const { ada, requests } = await open();
    await ada.say("edit", "m4", "Please go on.");
    const history = ["Please say hello.", "Please say hello.", "Please say two.", "Please say two.", "Please go on."];
    expect(requests.map(contentsOf)).toEqual([history]);
    expect(textsOf(await ada.get("/edit"))).toEqual([...history, "Please go on."]);
  });

  it("can be edited", async () => {
    const { ada, requests } = await open();
    await ada.say("edit", "m2", "Please say three.", { edit: true });
    const history = ["Please say hello.", "Please say hello.", "Please say three."];
    expect(requests.map(contentsOf)).toEqual([history]);
    expect(textsOf(await ada.get("/edit"))).toEqual([...history, "Please say three."]);
  });

  it("stay with the agent that they were handed to", async () => {
    const { ada, calls } = await open();
    await ada.say("handoff", "m2", "Please go on.");
    expect(calls).toEqual(["billing model"]);
  });

  it("go on after an approval from the browser", async () => {
    const { ada, calls, seen, whenDone } = await open();
    // This page was loaded before the upgrade.
    const message = seen.threads.paused.messages[1];
    const part = message.parts.at(-1);
    Object.assign(part, { state: "approval-responded", approval: { ...part.approval, approved: true } });
    await ada.post({ id: "paused", messageId: message.id, messages: [message] });
    const thread = await whenDone("paused");
    expect(thread.messages.map(({ id }) => id)).toEqual(["m1", message.id]);
    expect(textsOf(thread)[1]).toBe("Please charge, then refund. | Charged 7. | Refunded 7.");
    expect(calls).toEqual(["refund", "model"]);
  });

  it("go on after a result from a back office", async () => {
    const { journal, calls, seen, whenDone } = await open();
    const pending = await journal.pending();
    expect(pending.map(({ kind }) => kind)).toEqual(["approval", "result"]);
    expect(pending).toMatchObject(seen.pending);
    await journal.answer(pending[1].id, { output: "An aisle seat." });
    expect(textsOf(await whenDone("asked"))[1]).toBe("Please charge, then ask_user. | Charged 7. | An aisle seat.");
    expect(calls).toEqual(["model"]);
  });

  it("finish a turn that died, and do not run its tools again", async () => {
    const { calls, whenDone } = await open();
    const thread = await whenDone("died");
    expect(textsOf(thread)).toEqual([
      "Please say hello.",
      "Please say hello.",
      "Please charge, then ship.",
      `Please charge, then ship. | Charged 7. | ${OUTCOME_UNKNOWN}`,
    ]);
    expect(thread.messages[3].parts.filter(({ toolCallId }) => toolCallId)).toMatchObject([
      { type: "tool-charge", state: "output-available", output: "Charged 7." },
      { type: "tool-ship", state: "output-error" },
    ]);
    expect(calls).toEqual(["model"]);
  });

  it("can be deleted, with their questions", async () => {
    const { ada, journal, calls } = await open();
    expect((await ada.request("/api/chat/paused", { method: "DELETE" })).status).toBe(204);
    expect((await ada.request("/api/chat/paused")).status).toBe(404);
    expect((await journal.pending()).map(({ name }) => name)).toEqual(["ask_user"]);
    expect(calls).toEqual([]);
  });
});
