// Runs the examples of docs/chat.md as they are printed.
import { readFileSync } from "node:fs";
import { follow } from "@thenajs/chat/client";
import * as ai from "ai";
import { expect, onTestFinished, test, vi } from "vitest";
import { importCode, importExample } from "#support/examples";
import { hasPostgres, startPostgres } from "#support/postgres";
import { API, desk, submission, tempDir, textsOf } from "./desk.js";

// Next.js is not installed, so this stands in for its `after`.
const after = vi.hoisted(() => vi.fn());
vi.mock("next/server", () => ({ after }));

const SLOW = { timeout: 10_000 };
const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const example = (words) => importExample("docs/chat.md", words);
const post = (body) =>
  new Request(API, { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) });

/** Keeps the default journal folder out of the repository. */
function workInTempDir() {
  const cwd = vi.spyOn(process, "cwd").mockReturnValue(tempDir());
  onTestFinished(() => cwd.mockRestore());
}

/** Opens the thread "t" as the guide's page does, with `serve` as the page's server. */
async function openPage(serve) {
  vi.stubGlobal("fetch", async (path, init) => serve(new Request(new URL(path, API), init)));
  onTestFinished(() => void vi.unstubAllGlobals());
  const { optionsFor } = await example("function optionsFor");
  return (await desk([])).client(ai, await optionsFor("t"));
}

test("Hono serves the chat, and a thread outlives a reload", async () => {
  workInTempDir();
  const { default: hono } = await example("new Hono()");
  await (await openPage(hono.fetch)).sendMessage({ text: "Hi." });
  const reloaded = await openPage(hono.fetch);
  await reloaded.sendMessage({ text: "Again." });
  expect(reloaded.messages.flatMap(textsOf)).toEqual(["Hi.", "Messages so far: 2.", "Again.", "Messages so far: 4."]);
});

/** The chat template's `src/chat.ts`, with the guide's diffs applied. */
function editedTemplate() {
  const diffs = Array.from(read("../../../docs/chat.md").matchAll(/^```diff\n(.*?)\n```/gms), ([, diff]) => diff);
  let code = read("../../create-thena/templates/chat/src/chat.ts");
  for (const hunk of diffs.flatMap((diff) => diff.split("\n\n"))) {
    const without = (sign) => hunk.split("\n").flatMap((line) => (line[0] === sign ? [] : line.slice(1)));
    expect(code).toContain(without("+").join("\n"));
    code = code.replace(without("+").join("\n"), without("-").join("\n"));
  }
  return code;
}

test.skipIf(!hasPostgres)("on Postgres, the user approves a small order, and staff a large one", async () => {
  const postgres = await startPostgres();
  onTestFinished(postgres.stop);
  const onTestServer = (code) => importCode(code.replace("postgres://localhost:5432/chat", postgres.url));
  const { scriptedModel } = await importCode(read("../../create-thena/templates/chat/src/scripted-model.ts"));
  const { createChat, apps } = await onTestServer(
    `export const apps = [];${editedTemplate().replace("await app.use(journal);", "$& apps.push(app);")}`,
  );
  onTestFinished(async () => void (await Promise.all(apps.map((app) => app.dispose()))));
  const page = await openPage((await createChat(scriptedModel)).fetch);

  await page.sendMessage({ text: "Cancel order 7" });
  await page.addToolApprovalResponse({ id: page.lastMessage.metadata.questions[0].id, approved: true });
  await expect.poll(() => page.status === "ready" && page.lastMessage.metadata.status, SLOW).toBe("done");
  await page.sendMessage({ text: "Cancel order 700" });
  expect(page.lastMessage.metadata.questions).toMatchObject([{ canAnswer: false }]);

  // Another app takes over, as after a restart.
  await apps[0].dispose();
  const reloaded = await openPage((await createChat(scriptedModel)).fetch);
  onTestFinished(follow(reloaded));
  const [staff] = read("../../../docs/chat.md").match(/(?<=`src\/staff.ts`[^`]*```ts\n).*?(?=```)/s);
  await onTestServer(staff.replace("process.argv[2]", '"700"'));
  await expect
    .poll(() => reloaded.messages.flatMap(textsOf), SLOW)
    .toEqual(["Cancel order 7", "Done. Order 7 is cancelled.", "Cancel order 700", "Done. Order 700 is cancelled."]);
});

test("the Next.js route gives `after` a turn whose reader has left", async () => {
  workInTempDir();
  vi.stubEnv("REDIS_URL", undefined);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { GET, POST, DELETE } = await example("next/server");
  await (await POST(post(submission("m", "Hi.")))).body.cancel();
  await after.mock.calls[0][0]();
  expect(await (await GET(new Request(`${API}/t`))).json()).toMatchObject({ status: "done" });
  expect((await DELETE(new Request(`${API}/t`, { method: "DELETE" }))).status).toBe(204);
});
