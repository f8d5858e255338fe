import { afterEach, expect, test, vi } from "vitest";
import { connect, NO_KEY } from "../src/client.js";

afterEach(() => vi.unstubAllEnvs());

// It reads the client, so that no request is made to these hosts.
test.each([
  ["https://api.openai.com/v1", "sk-own"],
  ["https://eu.api.openai.com/v1", "sk-own"],
  ["http://eu.api.openai.com/v1", NO_KEY],
  ["https://api.openai.com.example/v1", NO_KEY],
])("with the baseURL %s, the key is %s", (baseURL, key) => {
  vi.stubEnv("OPENAI_API_KEY", "sk-own");
  expect(connect(undefined, baseURL).apiKey).toBe(key);
});
