// defineProvider() puts hashes in `fingerprint`, which is part of cache keys, and in the `providerData` of stored
// messages. The values below were computed by commit 69bfd14. If one changes, users lose their cache entries, or the
// signed reasoning in their stored histories. Fix the code then, and never the value.
import { defineProvider } from "@thenajs/core/provider";
import { expect, test, vi } from "vitest";
import { ask, user } from "#support/requests";

const server = {
  address: "https://models.example/v1",
  sampling: { temperature: 0, stop: ["END"] },
  // The keys are out of order on purpose: the hash does not sort them.
  settings: { z: 1, a: [null, "é😀"] },
};

const reply = {
  finishReason: "tool_calls",
  parts: [
    { type: "reasoning", text: "Hmm.", data: { signature: "s" } },
    { type: "text", text: "Looking." },
    { type: "call", id: "c", name: "weather", arguments: '{"city":"Oslo"}' },
  ],
};

const acme = (definition) => defineProvider({ name: "acme", model: "m-1", send: async () => reply, ...definition });

test.each([
  ["no settings", {}, "fe44a8cccd89edae70b54c5e"],
  ["an address, sampling and settings", server, "0648cdaeede005bbb50af664"],
  ["media types too", { ...server, mediaTypes: ["image/*"] }, "797489731ab8e49142ac3ff7"],
])("a provider with %s keeps its fingerprint", (_what, definition, fingerprint) => {
  expect(acme(definition).fingerprint).toBe(fingerprint);
});

test("a signed reply keeps its providerData, and a call id that the server rejects keeps its replacement", async () => {
  const send = vi.fn(async (_prompt) => reply);
  const provider = acme({ ...server, dialect: { bindsReasoning: true, callId: /^\w{9}$/ }, send });
  const { assistant } = await ask(provider, {
    tools: [{ name: "weather", description: "The sky.", parameters: { type: "object" } }],
    messages: [
      { role: "system", content: "Be brief." },
      user("Hi"),
      { role: "assistant", content: "", toolCalls: [{ id: "call/1", name: "weather", arguments: {} }] },
      { role: "tool", toolCallId: "call/1", toolName: "weather", content: "sunny" },
    ],
  });

  expect(send.mock.calls[0][0].entries.at(-1).id).toBe("7fb19fdc9");
  expect(assistant.providerData).toStrictEqual({
    version: 1,
    owner: "14853dc32ee47649ff7ec059",
    prompt: "709f49e6ae41ee1360177ece",
    reasoning: "613165def86fa433a845dd22",
    said: "854e8a01325b37c32e5e1e7f",
    parts: [{ type: "reasoning", length: 4, data: { signature: "s" } }, { type: "text", length: 8 }, { type: "call" }],
  });
});
