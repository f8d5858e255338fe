import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import type { ReadStream, WriteStream } from "node:tty";
import { inspect } from "node:util";
import { checkOptions, is, printable } from "@thenajs/core";
import { IN_FULL } from "./arguments.js";
import type { Answer, Approver, Question } from "./question.js";

export interface TerminalOptions {
  /** `process.stdin` by default. */
  input?: ReadStream;
  /** `process.stderr` by default. */
  output?: WriteStream;
}

const NOBODY: Answer = { approved: false, reason: "It needs approval, and there is no terminal to ask on." };
const TYPE_AHEAD_MS = 100;

/** The last question in line on each terminal, whichever approver asked it. */
const lastInLine = new WeakMap<ReadStream, Promise<unknown>>();

/**
 * Asks on a terminal, one question at a time, and refuses where there is none.
 *
 * @example
 * await app.use(guard({ ask: ["deploy"], approve: terminalApprover() }));
 */
export function terminalApprover(options: TerminalOptions = {}): Approver {
  checkOptions("terminalApprover()", options, { input: is.object, output: is.object });
  return (question) => {
    const { input = process.stdin, output = process.stderr } = options;
    const ask = () => askOn(input, output, question);
    const answer = (lastInLine.get(input) ?? Promise.resolve()).then(ask, ask);
    lastInLine.set(input, answer);
    return answer;
  };
}

async function askOn(input: ReadStream, output: WriteStream, question: Question): Promise<Answer> {
  const { signal } = question;
  signal?.throwIfAborted();
  if (!input.isTTY || !output.isTTY || !input.readable) return NOBODY;
  const wasFlowing = input.readableFlowing;
  await dropTypeAhead(input);
  // The terminal edits the line itself, so Ctrl-C stays a signal to the process.
  const lines = createInterface({ input, terminal: false, signal });
  try {
    signal?.throwIfAborted();
    if (!input.readable) return NOBODY;
    output.write(describe(question));
    const [line] = await Promise.race([once(lines, "line"), once(lines, "close")]);
    if (line !== undefined) return /^y(es)?$/i.test(line.trim());
    output.write("(withdrawn)\n");
    signal?.throwIfAborted();
    return NOBODY;
  } finally {
    lines.close();
    if (wasFlowing) input.resume();
  }
}

/** A "y" that was typed before a question appeared is no answer to it. Raw mode hands over half a line too. */
async function dropTypeAhead(input: ReadStream): Promise<void> {
  const { isRaw } = input;
  input.setRawMode(true).resume();
  await sleep(TYPE_AHEAD_MS);
  input.setRawMode(isRaw);
}

/** Nothing is cut or masked, as what is approved is what runs. The name comes last too, in case the top scrolls away. */
function describe({ name, args, reason }: Question): string {
  const details = [...(reason ? [reason] : []), ...inspect(args, IN_FULL).split("\n")];
  const lines = [`The agent wants to call ${name}.`, ...details.map((line) => `  ${line}`), `Allow ${name}? [y/N] `];
  return `\n${lines.map(printable).join("\n")}`;
}
