import { durable, RunPaused } from "@thenajs/durable";
import { guard } from "@thenajs/guard";
import { memory } from "@thenajs/store";
import { expect } from "vitest";
import { appWith } from "./setup.js";

export const run = { runId: "r1", prompt: "Go." };

/** One journal, for several releases of an app that asks before each call of "wire". */
export function deploys(ask = ["wire"]) {
  const journal = durable({ store: memory() });
  const deploy = (definition, ...inner) =>
    appWith(definition, journal, guard({ ask, approve: journal.approver }), ...inner);
  const drive = async (definition, ...inner) => (await deploy(definition, ...inner)).run(run);
  const answerAll = async (answer: unknown = true) => {
    for (const { id } of await journal.pending()) await journal.answer(id, answer);
  };
  const pause = (definition, ...inner) => expect(drive(definition, ...inner)).rejects.toThrow(RunPaused);
  const outcomes = async () => (await journal.inspect("r1")).calls.map(({ name, outcome }) => `${name} ${outcome}`);
  return { journal, deploy, drive, answerAll, pause, outcomes };
}
