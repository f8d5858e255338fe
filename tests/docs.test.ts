import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { agent, Thena } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import GithubSlugger from "github-slugger";
import { expect, onTestFinished, test, vi } from "vitest";
import { importCode } from "#support/examples";
import { hasPostgres, startPostgres } from "#support/postgres";
import { hasRedis, startRedis } from "#support/redis";

const root = fileURLToPath(new URL("..", import.meta.url));
const read = (page) => readFileSync(join(root, page), "utf8");
const pages = execFileSync("git", ["ls-files", "-co", "--exclude-standard", "*.md"], { cwd: root, encoding: "utf8" })
  .trim()
  .split("\n")
  .filter((page) => !/\.api\.md$|^\.changeset|\/templates\//.test(page));

/** Every other example is run. These are type-checked, or run by the test that is named. */
const NOT_RUN = [
  { page: "packages/mcp/README.md", words: "tracker.example.com", why: "it needs a remote MCP server" },
  { page: "packages/resilience/README.md", words: "// In a tool:", why: "it is one line of a tool" },
  { page: "docs/evals.md", words: 'from "vitest"', why: "it is a test file, which the guide's own test runs" },
];

const examples = pages.flatMap((page) =>
  Array.from(read(page).matchAll(/^```ts\r?\n(.*?)^```/gms), ({ 1: code, index }) => {
    const line = read(page).slice(0, index).split("\n").length;
    return {
      place: `${page}:${line}`,
      code,
      isRun: !NOT_RUN.some((one) => one.page === page && code.includes(one.words)),
    };
  }),
);

const SAMPLES = { string: "text", boolean: true, number: 1 };
const sampleOf = (schema) =>
  schema.enum?.[0] ??
  SAMPLES[schema.type] ??
  Object.fromEntries(Object.entries(schema.properties).map(([key, one]) => [key, sampleOf(one)]));

const scripted = () =>
  scriptedProvider(({ output }) => ({
    content: output ? JSON.stringify(sampleOf(output)) : "Hello.",
    usage: { promptTokens: 1, completionTokens: 1, costUsd: 0 },
  }));

/** Gives an example what it declares, and a scripted model in place of a hosted one that it would call. */
function runnable(code) {
  const hosted = /^import \{ (openai|anthropic|fromAiSdk) \} from .*$/m;
  return (code.includes(".run(") ? code.replace(hosted, "const $1 = globalThis.given.model;") : code)
    .replace(/^declare const (\w+).*$/gm, "const $1 = globalThis.given.$1;")
    .replace("thenaFlow()", "thenaFlow({ port: 0 })")
    .replace(/^declare function (\w+).*$/gm, "const $1 = async () => {};")
    .replace('import { test } from "node:test";', "const { test } = globalThis.given;");
}

test.for(examples.filter(({ isRun }) => isRun))(
  "the example at $place runs, and prints what it says",
  async ({ code }, { skip }) => {
    const redisUrl = /redis:\/\/[\w.]+:6379/g;
    const needsRedis = redisUrl.test(code);
    skip(needsRedis && !hasRedis, "redis-server is not installed");
    const redis = needsRedis ? await startRedis() : undefined;
    const postgresUrl = /postgres:\/\/localhost:5432\/\w+/g;
    const needsPostgres = postgresUrl.test(code);
    skip(needsPostgres && !hasPostgres, "Postgres is not installed");
    const postgres = needsPostgres ? await startPostgres() : undefined;
    const app = Thena.create(agent({ name: "Example", provider: scripted(), prompt: "Help." }));
    const tests = [];
    const given = { app, model: scripted, provider: scripted(), backup: scripted(), secret: "s".repeat(32) };
    vi.stubGlobal("given", { ...given, test: (_, body) => tests.push(body) });
    for (const [, name] of code.matchAll(/process\.env\.(\w+)/g)) vi.stubEnv(name, "given");
    for (const name of ["OPENAI_API_KEY", "ANTHROPIC_API_KEY"]) vi.stubEnv(name, "given");
    const log = vi.spyOn(console, "log").mockImplementation(() => {});
    const once = vi.spyOn(process, "once").mockReturnThis();
    const [cwd, folder] = [process.cwd(), mkdtempSync(join(tmpdir(), "thena-example-"))];
    process.chdir(folder);
    onTestFinished(async () => {
      for (const [event, shutDown] of once.mock.calls) if (event === "SIGTERM") await shutDown();
      await app.dispose();
      await redis?.stop();
      await postgres?.stop();
      vi.restoreAllMocks().unstubAllGlobals().unstubAllEnvs();
      process.chdir(cwd);
      rmSync(folder, { recursive: true });
    });

    await importCode(runnable(code).replace(redisUrl, redis?.url).replace(postgresUrl, postgres?.url));
    for (const body of tests) await body();
    const promised = Array.from(code.matchAll(/\/\/ Prints: (.*)$/gm), ([, text]) => text);
    if (promised.length) expect(log.mock.calls.map((words) => words.join(" "))).toEqual(promised);
  },
);

const withoutCode = (text) => text.replace(/^```.*?^```/gms, "");

function anchorsOf(page) {
  const slugger = new GithubSlugger();
  return Array.from(withoutCode(read(page)).matchAll(/^#+ (.*)$/gm), ([, heading]) => slugger.slug(heading));
}

test("every link in the docs leads to a file and a heading that exist", () => {
  const broken = pages.flatMap((page) =>
    Array.from(withoutCode(read(page)).matchAll(/\]\((?!https?:|mailto:)([^)\s]+)\)/g), ([, link]) => link)
      .filter((link) => {
        const [path, anchor] = link.split("#");
        const target = path ? join(dirname(page), path) : page;
        return !existsSync(join(root, target)) || (anchor && !anchorsOf(target).includes(anchor));
      })
      .map((link) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});
