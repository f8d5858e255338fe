import { checkOptions, is, matchTools, type RunContext, type ThenaPlugin } from "@thenajs/core";
import { filterText, isPlainObject } from "@thenajs/core/plugin";
import { type CountryCode, isSupportedCountry } from "libphonenumber-js/max";
import { detector, KINDS, type Kind } from "./detect.js";
import { requestMasker } from "./request.js";
import { rewriteJson } from "./rewrite.js";
import { replaceSpans } from "./span.js";
import { inJsonString, placeholderOf, Vault } from "./vault.js";

export interface PrivacyOptions {
  /** The key of the placeholders. With the same secret, a value gets the same placeholder in every process. */
  secret: string;
  /** The built-in kinds to mask. The default is all of them. */
  detect?: readonly Kind[];
  /** Your own patterns, by the name that their placeholders carry. */
  custom?: Record<string, RegExp>;
  /** The tools that get real values, by name, with `*` as a wildcard. The default is all of them. */
  restore?: readonly string[];
  /** The countries whose phone numbers are also found without a country code. The default is `["US"]`. */
  countries?: readonly string[];
}

export interface Privacy extends ThenaPlugin {
  /** Replaces each value in a text with its placeholder. Pass it to `Thena.create` to mask logs, events and reports. */
  redact(text: string): string;
}

const isCountry = is.rule('a country code such as "GB"', (code) => isSupportedCountry(String(code)));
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
    countries: is.list(isCountry),
  });
  const { secret, detect: kinds = KINDS, custom = {}, restore = ["*"], countries = ["US"] } = options;
  const detect = detector(kinds, custom, countries as CountryCode[]);
  const getsRealValues = matchTools(restore);

  // Keyed by run, so that a placeholder from another conversation brings nothing back.
  const runs = new WeakMap<RunContext, ReturnType<typeof startRun>>();
  const startRun = (vault = new Vault(secret, detect)) => ({ vault, maskRequest: requestMasker(vault) });

  return {
    name: "privacy",
    // Text that these two add to a request must be masked too.
    after: ["contextWindow", "pagedResults"],
    // The cache then stores placeholders, and no real value.
    before: ["cache"],
    redact: (text) => replaceSpans(text, detect(text), (kind, value) => placeholderOf(secret, kind, value)),

    async chat(inv, next) {
      const state = runs.get(inv.run) ?? startRun();
      runs.set(inv.run, state);
      const { vault, maskRequest } = state;
      inv.messages = maskRequest(inv);

      // With an `output` schema the reply is JSON, which a quote in a restored value would break.
      const turn = await filterText(inv, next, (pieces) => vault.restoreStream(pieces, inv.output && inJsonString));
      const assistant = { ...turn.assistant };
      if (assistant.reasoning) assistant.reasoning = vault.restoreReasoning(assistant.reasoning);
      // Arguments are restored here and not in a tool layer, since a tool's schema checks them before any layer runs.
      assistant.toolCalls &&= assistant.toolCalls.map((call) =>
        getsRealValues(call.name) ? { ...call, arguments: rewriteJson(call.arguments, vault.restore) } : call,
      );
      return { ...turn, assistant };
    },
  };
}
