// libphonenumber-js takes tens of microseconds to parse one number, which is seconds for a megabyte of numbers.
// So its numbering plans are compiled here, once each, and a number costs a few regular expressions.
import { type CountryCode, Metadata } from "libphonenumber-js/core";
import metadata from "libphonenumber-js/max/metadata";

/** The methods of the library's numbering plan. Its types leave most of them out. */
interface Source {
  possibleLengths(): number[];
  IDDPrefix(): string;
  nationalPrefix(): string | undefined;
  nationalPrefixForParsing(): string | undefined;
  nationalPrefixTransformRule(): string | undefined;
  type(name: string): { pattern(): string } | undefined;
  formats(): { pattern(): string; leadingDigitsPatterns(): string[] }[];
}

export interface Plan {
  /** The numbers of digits that a national number may have, without its trunk prefix. */
  lengths: number[];
  /** Matches what is dialled before a country code, such as 011. */
  exitCode: RegExp;
  /** The digits without the trunk prefix, such as the 0 in Germany. */
  withoutTrunk(digits: string): string;
  isValid(national: string): boolean;
  /** Whether the digits are in the groups that the country writes them in. */
  isFormatted(groups: string[]): boolean;
  hasTrunk: boolean;
}

const TYPES = "FIXED_LINE MOBILE TOLL_FREE PREMIUM_RATE PERSONAL_NUMBER VOICEMAIL UAN PAGER VOIP SHARED_COST".split(
  " ",
);
const plans = new Map<string, Plan>();

export const isCountry = (code: string) => Object.hasOwn(metadata.countries, code);

export const planOfCountry = (country: string) => planOf(metadata.countries[country as CountryCode]?.[0]) as Plan;

/** The plan of a calling code covers every country that has it, as 1 covers Canada. */
export function planOf(callingCode: string): Plan | undefined {
  let plan = plans.get(callingCode);
  if (plan) return plan;
  const names = metadata.country_calling_codes[callingCode] ?? (callingCode in nonGeographic && [callingCode]);
  if (!names) return undefined;
  plan = compile(names.map(sourceOf));
  plans.set(callingCode, plan);
  return plan;
}

const { nonGeographic } = metadata as unknown as { nonGeographic: object };

function sourceOf(name: string): Source {
  const reader = new (Metadata as new (json: unknown) => Metadata)(metadata);
  reader.selectNumberingPlan(name as CountryCode);
  return reader.numberingPlan as unknown as Source;
}

function compile(sources: Source[]): Plan {
  const main = sources[0] as Source;
  const patterns = sources.flatMap((source) => TYPES.map((type) => source.type(type)?.pattern())).filter(Boolean);
  const valid = new RegExp(`^(?:${patterns.join("|")})$`);
  const trunk = new RegExp(`^(?:${main.nationalPrefixForParsing() || ""})`);
  const rule = main.nationalPrefixTransformRule();
  const formats = main.formats().map((format) => ({
    start: new RegExp(`^(?:${format.leadingDigitsPatterns().at(-1) ?? ""})`),
    groups: new RegExp(`^${format.pattern().replaceAll(")(", ") (")}$`),
  }));
  return {
    lengths: [...new Set(sources.flatMap((source) => source.possibleLengths()))],
    exitCode: new RegExp(`^(?:${main.IDDPrefix() || "00"})`),
    hasTrunk: Boolean(main.nationalPrefix()),
    withoutTrunk(digits) {
      const match = trunk.exec(digits);
      if (!match) return digits;
      return rule && match.length > 1 && match.at(-1) ? digits.replace(trunk, rule) : digits.slice(match[0].length);
    },
    isValid: (national) => valid.test(national),
    isFormatted(groups) {
      const [digits, spaced] = [groups.join(""), groups.join(" ")];
      return formats.some((format) => format.groups.test(spaced) && format.start.test(digits));
    },
  };
}
