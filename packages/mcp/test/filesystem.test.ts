import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { guard } from "@thenajs/guard";
import { expect, onTestFinished, test } from "vitest";
import { connect } from "./harness.js";

const program = createRequire(import.meta.url).resolve("@modelcontextprotocol/server-filesystem/dist/index.js");

async function filesystem(...plugins) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "thena-mcp-")));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const notes = join(folder, "notes.txt");
  writeFileSync(notes, "Ship on Friday.");
  return { folder, notes, ...(await connect({ command: process.execPath, args: [program, folder] }, ...plugins)) };
}

test("the real server reads, writes, shows images and reports errors", async () => {
  const { folder, notes, call, server } = await filesystem();
  await call("write_file", { path: notes, content: "Ship on Monday." });
  expect((await call("read_text_file", { path: notes })).content).toBe("Ship on Monday.");

  writeFileSync(join(folder, "dot.png"), "hi");
  expect(await call("read_media_file", { path: join(folder, "dot.png") })).toMatchObject({
    content: "[image/png attached]",
    attachments: [{ mediaType: "image/png", data: "aGk=" }],
  });
  expect(await call("read_text_file", { path: join(folder, "missing") })).toMatchObject({
    isError: true,
    content: expect.stringContaining("ENOENT"),
  });

  const tools = await server.tools();
  expect(tools).toHaveLength(14);
  const { annotations } = tools.find(({ name }) => name === "write_file")!;
  expect(annotations).toEqual({ readOnly: false, idempotent: true, destructive: true });
});

test("the guard denies every writing tool by its annotations, and reading goes on", async () => {
  const reason = "These files are read-only.";
  const writes = ({ tool }) => !tool.annotations?.readOnly;
  const { folder, notes, call } = await filesystem(guard({ deny: [{ tool: "*", when: writes, reason }] }));
  const attempts = {
    write_file: { path: notes, content: "" },
    edit_file: { path: notes, edits: [{ oldText: "Friday", newText: "Monday" }] },
    move_file: { source: notes, destination: join(folder, "moved.txt") },
    create_directory: { path: join(folder, "made") },
  };
  for (const [name, args] of Object.entries(attempts)) {
    expect(await call(name, args)).toMatchObject({ isError: true, content: expect.stringContaining(reason) });
  }
  expect(readdirSync(folder)).toEqual(["notes.txt"]);
  expect(readFileSync(notes, "utf8")).toBe("Ship on Friday.");
  expect((await call("read_text_file", { path: notes })).content).toBe("Ship on Friday.");
});
