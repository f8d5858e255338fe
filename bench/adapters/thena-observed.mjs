import assert from "node:assert/strict";
import { createThena } from "../thena-app.mjs";

export const packages = ["@thenajs/core", "zod"];
export const layers = "the same, and a plugin whose onEvent counts the calls that end";

export function create(s) {
  let calls = 0;
  const verify = s.verify;
  s.verify = (runs) => {
    assert.equal(calls, s.count.modelCalls + s.count.toolRuns);
    calls = 0;
    verify(runs);
  };
  const onEvent = ({ phase, kind, status }) => {
    if (phase === "end" && status === "ok" && (kind === "chat" || kind === "tool")) calls++;
  };
  return createThena(s, [{ name: "metrics", onEvent }]);
}
