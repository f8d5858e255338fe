import type { Tool, ToolOutput, Validation, ValidationInvocation } from "@thenajs/core";
import { argumentsSchema, callerOf } from "@thenajs/core/plugin";
import type { Invalid, Validated } from "../journal/entries.js";
import { digest, reviveArgs, reviveOutput, saveArgs, saveOutput } from "../journal/values.js";
import type { Approvals } from "./approvals.js";
import type { Parts } from "./parts.js";

type Next = (args?: unknown) => Promise<Validation>;
type Valid = Exclude<Validation, { output: unknown }>;

export const isRepeatable = ({ annotations }: Tool) =>
  Boolean(annotations?.readOnly || annotations?.idempotent || annotations?.reentrant);

/** What `Calls` needs to know of how a tool call passed validation. */
export interface Admission {
  /** What the model wrote. */
  written: unknown;
  valid: Validated;
  /** The call has not ended, and today's schema gives other arguments than the journal has. */
  hasChanged?: boolean;
  /** Why a call that has not ended can no longer be made: its tool is gone, its arguments are invalid, or it was refused. */
  obstacle?: ToolOutput;
}

/**
 * The `validateCall` middleware of one run. Only a call that may still execute is checked against today's tools. Every
 * other call gets what the journal has, so a changed tool or schema cannot strand a run.
 */
export class Validations {
  /** By the id of the call. */
  readonly #admitted = new Map<string, Admission>();

  constructor(private readonly parts: Parts & { approvals: Approvals }) {}

  async validate(inv: ValidationInvocation, next: Next): Promise<Validation> {
    const { index, journal, replay } = this.parts;
    const { path, name } = inv;
    const isOpen = journal.log.standing.status !== "done";
    if (isOpen && callerOf(path) && !index.called.has(path))
      journal.add({ type: "call", path, name, written: inv.arguments });
    const known = index.identityAt(path);
    if (known?.valid && known.tool?.name === name) return this.#resume(inv, next, known.valid);
    const invalid = index.invalid.get(path);
    if (invalid) {
      await replay.waitUntilNext(inv);
      inv.meta({ replayed: true });
      inv.markReplayed();
      return { output: reviveOutput(invalid.output) };
    }

    const validation = await next();
    if (!("output" in validation)) return this.#admit(inv, validation);
    if (known || !isOpen) return validation;
    const entry: Invalid = { type: "invalid", path, output: saveOutput(name, validation.output) };
    if (callerOf(path)) {
      // A script sees in which order its calls end, so this one takes its place among the results.
      await replay.waitUntilComplete(inv);
      await journal.write(entry);
    } else {
      // The next write takes the entry along. Until then nothing that is stored depends on it.
      journal.add(entry);
    }
    return validation;
  }

  /** Gives a call's admission, once. There is none if a plugin outside the journal has validated the call. */
  take(id: string): Admission | undefined {
    const admission = this.#admitted.get(id);
    this.#admitted.delete(id);
    return admission;
  }

  async #resume(inv: ValidationInvocation, next: Next, valid: Validated): Promise<Validation> {
    const { index, approvals } = this.parts;
    const { path, tool } = inv;
    const stored = reviveArgs(valid, inv.arguments);
    const isSame = (now: Validation): now is Valid => "args" in now && digest(now.args) === digest(stored);
    const trust = async (chosen: Tool, obstacle?: ToolOutput) => {
      // Only the schema can make an instance of a class again.
      const remade = valid.inexact && !obstacle && (await next());
      this.#admitted.set(inv.id, { written: inv.arguments, valid, ...(obstacle && { obstacle }) });
      return { tool: chosen, args: remade && isSame(remade) ? remade.args : stored };
    };

    const outcome = index.outcomes.get(path);
    if ((outcome && outcome.type !== "refusal") || index.unfinished.get(path) === false) {
      return trust(tool && !tool.final === !valid.final ? tool : standIn(inv.name, valid));
    }
    const awaited = index.questions.get(path)?.findLast(({ question }) => question.kind === "result")?.question;
    if (awaited && !awaited.isFromTool)
      return trust(tool && isRepeatable(tool) ? tool : standIn(inv.name, valid, () => approvals.resume(awaited)));

    const today = await next();
    if ("output" in today) return trust(standIn(inv.name, valid), today.output);
    if (isSame(today)) return this.#admit(inv, today);
    // A no is about the call. Another schema is no reason to ask again.
    const refusal = approvals.refusalAt(path);
    if (refusal) return trust(standIn(inv.name, valid), refusal);
    // Keep the arguments that were shown or started with, if they are still valid as they stand. A default such as a
    // random key would otherwise be asked about for ever.
    const again = await next(stored);
    return isSame(again) ? this.#admit(inv, again) : this.#admit(inv, today, true);
  }

  #admit({ id, arguments: written }: ValidationInvocation, validation: Valid, hasChanged = false): Valid {
    const valid: Validated = { ...saveArgs(validation.args, written), ...(validation.tool.final && { final: true }) };
    this.#admitted.set(id, { written, valid, hasChanged });
    return validation;
  }
}

/** A stand-in is chosen in place of validation, so nothing is checked against its schema. */
const NO_SCHEMA = argumentsSchema({});

/** Takes a call through the hooks to `Calls`, which answers it. Only a call that waits for its result executes it. */
function standIn(name: string, { final }: Validated, execute: Tool["execute"] = () => {}): Tool {
  const waits = { annotations: { reentrant: true }, cacheable: false };
  return { name, description: "", schema: NO_SCHEMA, final: final === true, ...waits, execute };
}
