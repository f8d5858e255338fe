import { describe, expect, test, vi } from "vitest";
import { connect, httpServer, overStdio, spy } from "./harness.js";

const overHttp = async (options = {}) => ({ url: (await httpServer(options)).url });
const SLOW = { timeout: 20_000 };

describe.each([
  ["stdio", overStdio],
  ["HTTP with streams", overHttp],
  ["HTTP with resumable streams", () => overHttp({ resumable: true })],
  ["HTTP with plain JSON", () => overHttp({ json: true })],
])("over %s", (_, server) => {
  test("every page of the list reaches the model, and results come back whole", async () => {
    const { call, requests } = await connect(await server());
    expect((await call("large", { size: 300_000 })).content).toBe("é".repeat(300_000));
    expect(requests[0].tools.map(({ name }) => name).join(" ")).toBe(
      "answer large status refuse die wait learn hangUp dieReading",
    );
  });

  test("a protocol error reaches the model in the server's words", async () => {
    const { call } = await connect(await server());
    const result = await call("refuse");
    expect(result).toMatchObject({ isError: true, content: expect.stringContaining("No such project.") });
    expect(result.content).not.toContain("unknown");
  });

  test("an invalid result is an error result that says where", async () => {
    const { call } = await connect(await server());
    expect((await call("answer", { content: [{ type: "smell" }] })).content).toMatch(/content\.0 .* not valid MCP/);
  });

  test("an abort cancels that call on the server, which is not told the reason", async () => {
    const { call, json } = await connect(await server());
    const controller = new AbortController();
    const waiting = call("wait", {}, { signal: controller.signal });
    await vi.waitFor(async () => expect((await json("status")).waiting).toBe(1), SLOW);
    controller.abort(new Error("tenant 7 left"));
    await expect(waiting).rejects.toThrow("tenant 7 left");
    await vi.waitFor(async () => expect((await json("status")).cancelled).toHaveLength(1), SLOW);
    expect((await json("status")).cancelled[0]).not.toContain("tenant");
  });

  test.each([
    ["die", "outcome is unknown", false],
    ["dieReading", "safe to call again", true],
  ])("a server that dies during %s gives an error result", async (name, advice, retryable) => {
    const seen = spy();
    const { call } = await connect(await server(), seen);
    expect(await call(name)).toMatchObject({ isError: true, content: expect.stringContaining(advice) });
    expect(seen.calls[0].output.error.retryable).toBe(retryable);
  });
});
