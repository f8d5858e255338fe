import type { ToolOutput } from "@thenajs/core";
import type { Call } from "./calls.js";
import type { Ending } from "./guest.js";

const MAX_ARGUMENT_CHARS = 500;
const MAX_ERROR_CHARS = 2000;
const NOTHING_RETURNED =
  "The script returned nothing. If it called an async function without await, an error in that function is lost.";

const shortened = (text: string, most: number) => (text.length > most ? `${text.slice(0, most)}…` : text);

/** What the model is told of a script. */
export function report(ending: Ending, calls: Call[]): ToolOutput {
  if ("error" in ending) {
    const lines = [`The script failed. ${shortened(ending.error, MAX_ERROR_CHARS)}`, ...effectsOf(calls)];
    return { content: lines.join("\n"), isError: true };
  }
  // A script can drop an error or a file without a word, and the model would take the job for done.
  const notes = [
    ...noteOf(calls, ({ isError }) => isError, "gave an error or were denied"),
    ...noteOf(calls, ({ attachments }) => attachments?.length, "gave files, which a script cannot read"),
  ];
  if ("returnedNothing" in ending) return { content: [NOTHING_RETURNED, tallyOf(calls), ...notes].join("\n") };
  if (notes.length > 0) return { content: [ending.text, "", ...notes].join("\n") };
  return { content: ending.text, ...(ending.isJson && { isJson: true }) };
}

/** A script that returns nothing has mostly done its job, so its calls are counted and not listed. */
function tallyOf(calls: Call[]): string {
  const counts = new Map<string, number>();
  for (const { tool } of calls) counts.set(tool.name, (counts.get(tool.name) ?? 0) + 1);
  return `Its calls: ${Array.from(counts, ([name, count]) => `${count} of ${name}`).join(", ") || "none"}.`;
}

function noteOf(calls: Call[], applies: (output: ToolOutput) => unknown, what: string): string[] {
  const names = calls.filter(({ output }) => output && applies(output)).map(({ tool }) => tool.name);
  return names.length ? [`(${names.length} of the calls ${what}: ${[...new Set(names)].join(", ")}.)`] : [];
}

/** Without this list, the model would write the script again, and repeat what it has done. */
export function effectsOf(calls: Call[]): string[] {
  const lines = calls.flatMap(({ tool, args, output, isHeld }) => {
    if (isHeld || output?.denied || tool.annotations?.readOnly) return [];
    const outcome =
      !output || output.outcomeUnknown ? "has an unknown outcome" : output.isError ? "gave an error" : "was made";
    return `- ${tool.name}(${shortened(JSON.stringify(args), MAX_ARGUMENT_CHARS)}) ${outcome}.`;
  });
  return lines.length ? ["It had made these calls with effects:", ...lines] : ["It had made no call with effects."];
}
