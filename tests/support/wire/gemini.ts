import assert from "node:assert/strict";
import { type Answer, type Format, finishOf, TOKENS } from "./format.js";
import { checkContent } from "./refusals.js";

const FINISH = { stop: "STOP", calls: "STOP", length: "MAX_TOKENS", filter: "SAFETY" };
const usageMetadata = {
  promptTokenCount: TOKENS.prompt,
  cachedContentTokenCount: TOKENS.cached,
  candidatesTokenCount: TOKENS.completion,
  totalTokenCount: TOKENS.prompt + TOKENS.completion,
};

const partsOf = ({ reasoning, calls = [], finish }: Answer, pieces: string[] = []) => [
  ...(reasoning ? [{ text: reasoning, thought: true }] : []),
  ...pieces.map((text) => ({ text })),
  ...calls.map(({ id, name, json }, index) => ({
    functionCall: { id, name, args: finish ? {} : JSON.parse(json || "{}") },
    thoughtSignature: reasoning && index === 0 ? "gemini-signature" : undefined,
  })),
];
const candidate = (parts: unknown[], finishReason?: string) => ({
  candidates: [{ content: { role: "model", parts }, finishReason }],
});

/** Google's generateContent. */
export const gemini: Format = {
  check({ contents }) {
    checkContent(contents);
    const count = (content: any, kind: string) => content?.parts.filter((part: any) => part[kind]).length ?? 0;
    assert.equal(contents[0].role, "user");
    for (const [index, content] of contents.entries()) {
      assert(content.parts.length > 0 && content.parts.every((part: any) => part.text !== ""), "an empty message");
      assert.equal(
        count(content, "functionResponse"),
        count(contents[index - 1], "functionCall"),
        "calls and results do not pair up",
      );
    }
  },
  whole: (answer) => ({
    ...candidate(partsOf(answer, answer.text && [answer.text.join("")]), FINISH[finishOf(answer)]),
    usageMetadata,
  }),
  events: (answer) => [
    ...partsOf(answer, answer.text).map((part) => candidate([part])),
    { ...candidate([], FINISH[finishOf(answer)]), usageMetadata },
  ],
};
