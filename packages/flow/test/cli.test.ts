import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { watched, worker } from "./apps.js";
import { connect } from "./client.js";
import { fixture, install } from "./installed.js";

const project = install();
afterAll(() => project[Symbol.dispose]());

const text = readFileSync(fixture, "utf8");
const report = JSON.parse(text);
const eventsIn = (page: string) => JSON.parse(page.match(/id="saved">(.*)<\/script>/s)![1]);
const write = (name: string, content: string | Buffer) => writeFileSync(join(project.dir, name), content);

function exported(...paths: string[]) {
  const { status, stdout, stderr } = project.flow(...paths, "--html", "out/page.html");
  expect(status, stderr).toBe(0);
  return { stdout, stderr, events: eventsIn(readFileSync(join(project.dir, "out/page.html"), "utf8")) };
}

test("a report gives the same nodes and data that the live run did", async () => {
  await using server = await watched(worker());
  await server.app.run({ prompt: "Work.", report: { dir: join(project.dir, "live") } });
  const timeless = (events) =>
    events.map(({ time, data, ...rest }) => ({ ...rest, ...(rest.status && { data: data ?? {} }) }));
  expect(timeless(exported("live").events)).toEqual(timeless((await connect(server.url)).events));
});

test("it serves a report of version 1, where core is not installed", async () => {
  const child = spawn(process.execPath, [project.cli, fixture]);
  onTestFinished(() => void child.kill());
  const [url] = String(await once(child.stdout, "data")).match(/http:\S+/)!;
  const events = eventsIn(await (await fetch(url)).text());
  expect(events[0]).toMatchObject({ phase: "start", runId: report.runId, name: report.name });
  expect(events.find(({ name, phase }) => name === "deploy" && phase === "end").data.guard).toBe("deny");
});

test("a folder gives each report of each run, and names a damaged one", () => {
  for (const run of ["a", "b"]) mkdirSync(join(project.dir, "folder", run), { recursive: true });
  write("folder/a/report.json", text);
  write("folder/a/report-2.json", JSON.stringify({ ...report, id: "again", children: [] }));
  write("folder/a/report - Copy.json", text);
  write("folder/a/notes.json", "{}");
  write("folder/b/report.json", text.slice(0, 100));
  const { stdout, stderr } = exported("folder");
  expect(stdout).toContain("Wrote 2 runs");
  expect(stderr).toMatch(/^Skipped: .*b.+report\.json" is not a Thena report.*\n$/);
});

test("a byte order mark and CRLF change nothing", () => {
  write("windows.json", `\ufeff${text.replaceAll("\n", "\r\n")}\r\n`);
  expect(exported("windows.json").events).toEqual(exported(fixture).events);
});

const nested = (depth: number) => ({ ...report, children: depth ? [nested(depth - 1)] : [] });

test.each([
  ["an empty file", "", /is not a Thena report: it is empty/],
  ["text", "\u001b[2Jhello", /is not a Thena report: it is not JSON/],
  ["UTF-16", Buffer.from(`\ufeff${text}`, "utf16le"), /not JSON in UTF-8/],
  ["null", "null", /is not a Thena report/],
  ["a package.json", '{"name":"x","version":"1.0.0"}', /is not a Thena report/],
  ["a newer format", JSON.stringify({ ...report, version: 3 }), /format 3. Use a newer/],
  ["a damaged node", JSON.stringify({ ...report, children: [null] }), /depth 1 has no valid "id"/],
  ["an impossible time", JSON.stringify({ ...report, startedAt: 1e30 }), /no valid "startedAt"/],
  ["endless nesting", JSON.stringify(nested(600)), /nested more than 500 deep/],
])("%s gets one line that says what is wrong", (_, content, message) => {
  write("bad.json", content);
  const { status, stderr } = project.flow("bad.json", "--html", "bad.html");
  expect(status).toBe(1);
  expect(stderr).toMatch(message);
  expect(stderr).toMatch(/^"bad\.json" [ -~]+\n$/);
});

test("more than a page can hold is refused before it is read", () => {
  write("huge.json", "");
  truncateSync(join(project.dir, "huge.json"), 201 * 2 ** 20);
  expect(project.flow("huge.json").stderr).toContain("up to 200 MiB");
});

test.each([
  [[], /Usage: npx @thenajs\/flow/],
  [["missing"], /no file or folder "missing"/],
  [["node_modules"], /holds no report\.json/],
  [[fixture, "--prot", "1"], /Unknown option '--prot'/],
  [[fixture, "--port", "http"], /--port must be/],
  [["--html", "report.json", fixture], /ends in \.html/],
])("the arguments %j are explained", (args, message) => {
  expect(project.flow(...args)).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
});
