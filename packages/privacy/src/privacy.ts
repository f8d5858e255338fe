import { checkOptions, is, matchTools, type RunContext, type ThenaPlugin } from "@thenajs/core";
import { filterText, isPlainObject } from "@thenajs/core/plugin";
import { detector, KINDS, type Kind } from "./detect/detector.js";
import { isCountry } from "./detect/numbering-plans.js";
import { NotedValues } from "./notes.js";
import { idOf, type Lookup, PlaceholderReader, placeholderOf } from "./placeholder.js";
import { RequestMasker } from "./request.js";
import { rewriteJson, stringsIn } from "./rewrite.js";
import { onPlaceholders, runsScripts } from "./script.js";
import { replaceSpans } from "./span.js";
import { forJson, plainValue, Vault } from "./vault.js";
import { finishNow } from "./work.js";

export interface PrivacyOptions {
  /** The key of the placeholders. With the same secret, a value gets the same placeholder in every process. */
  secret: string;
  /** The built-in kinds to mask. The default is all of them. */
  detect?: readonly Kind[];
  /** Your own patterns, by the name that their placeholders carry. */
  custom?: Record<string, RegExp>;
  /** The tools that get real values, by name, with `*` as a wildcard. The default is all of them. */
  restore?: readonly string[];
  /** The countries whose phone numbers are found with no country code and no word such as "phone". The default is `["US"]`. */
  countries?: readonly string[];
}

export interface Privacy extends ThenaPlugin {
  /** Replaces each value in a text with its placeholder. Pass it to `Thena.create` to mask logs, events and reports. */
  redact(text: string): string;
}

const UNKNOWN_PLACEHOLDER =
  "The tool was not run: a placeholder in its arguments stands for no value in this conversation. Copy it exactly as you got it.";

const isCountryCode = is.rule('a country code such as "GB"', (code) => isCountry(String(code)));
const isPatterns = is.rule(
  "an object of regular expressions, whose names have 1 to 32 letters, digits or underscores",
  (value) =>
    isPlainObject(value) &&
    Object.entries(value).every(([name, pattern]) => /^\w{1,32}$/.test(name) && pattern instanceof RegExp),
);

/**
 * Sends the model placeholders in place of personal data. The stream, the history and tools get the real values.
 *
 * @example
 * await app.use(privacy({ secret, custom: { customer: /\bCUS-\d{6}\b/ }, restore: ["send_mail"] }));
 */
export function privacy(options: PrivacyOptions): Privacy {
  checkOptions("privacy()", options, {
    secret: is.required(is.text),
    detect: is.list(is.oneOf(...KINDS)),
    custom: isPatterns,
    restore: is.list(is.text),
    countries: is.list(isCountryCode),
  });
  const { secret, detect: kinds = KINDS, custom = {}, restore = ["*"], countries = ["US"] } = options;
  const detect = detector(kinds, custom, countries);
  const getsRealValues = matchTools(restore);
  const placeholders = new PlaceholderReader([...KINDS, ...Object.keys(custom)]);
  const hide = (kind: string, written: string) => placeholderOf(kind, idOf(secret, plainValue(kind, written)));

  // Keyed by run, so that a placeholder from another conversation brings nothing back.
  const runs = new WeakMap<RunContext, { lookup: Lookup; masker: RequestMasker }>();
  function stateOf(run: RunContext) {
    let state = runs.get(run);
    if (!state) {
      const vault = new Vault(secret, detect, new NotedValues(secret, run));
      state = { lookup: vault.lookup, masker: new RequestMasker(vault) };
      runs.set(run, state);
    }
    return state;
  }

  return {
    name: "privacy",
    // Text that these two add to a request must be masked too.
    after: ["contextWindow", "pagedResults"],
    // The cache then stores placeholders, and no real value.
    before: ["cache"],
    redact: (text) => finishNow(replaceSpans(text, finishNow(detect(text)), hide)),

    async chat(inv, next) {
      const { lookup, masker } = stateOf(inv.run);
      inv.messages = await masker.mask(inv);
      // A plugin that was added after this one may add text of its own.
      inv.beforeExecute(async (final) => {
        final.messages = await masker.maskAdded(final);
      });

      // With an `output` schema the reply is JSON. An inner layer may still set or remove that schema.
      const inReply: Lookup = (id, previous) => (inv.output ? forJson(lookup) : lookup)(id, previous);
      const turn = await filterText(inv, next, (pieces) => placeholders.restoreStream(pieces, inReply));
      const assistant = { ...turn.assistant };
      if (assistant.reasoning) {
        const restored = placeholders.restore(assistant.reasoning, lookup);
        masker.keepReasoning(restored, assistant.reasoning);
        assistant.reasoning = restored;
      }
      // Arguments are restored here and not in a tool layer, since a tool's schema checks them before any layer runs.
      const restoreArgument = (text: string) => placeholders.restoreArgument(text, lookup);
      assistant.toolCalls &&= assistant.toolCalls.map((call) =>
        getsRealValues(call.name) ? { ...call, arguments: rewriteJson(call.arguments, restoreArgument) } : call,
      );
      return { ...turn, assistant };
    },

    async validateCall(inv, next) {
      const validation = await next();
      if (!("tool" in validation) || !runsScripts(validation.tool)) return validation;
      return {
        ...validation,
        tool: onPlaceholders(validation.tool, { ...stateOf(inv.run), placeholders, getsRealValues }),
      };
    },

    // A placeholder that is still in the arguments was miscopied or made up, unless someone gave it to the model as text.
    async tool(inv, next) {
      if (!getsRealValues(inv.name)) return next();
      const isGiven = (id: string) =>
        inv.run.state.memory.some((text) => text.includes(id)) ||
        [...inv.run.state.history, ...inv.ctx.state.history].some(
          ({ role, content }) => role !== "assistant" && content.includes(id),
        );
      const ids = stringsIn(inv.args).flatMap(placeholders.idsIn);
      return ids.every(isGiven) ? next() : { content: UNKNOWN_PLACEHOLDER, isError: true };
    },
  };
}
