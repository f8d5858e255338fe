import { AFTER_ESCAPE, before, checked, type Finder, raw, START, withoutLastWord } from "./finder.js";
import { type Plan, planOf, planOfCountry } from "./numbering-plans.js";
import { Cue, cuesIn, hasLabelAfter } from "./phone-words.js";

/** Groups of digits, and an extension. */
export const PHONE = raw`\d{1,15}(?:(?:[ ./-]| [/-] | ?\(|\)[ .-]?)\d{1,12}){0,6}(?:x\d{1,6})?`;
/** A list of decimals would otherwise be tried as a number from each of its words. */
const NO_DECIMALS = raw`(?!\d{1,15}\.\d{1,17}[ ,]{1,2}-?\d{1,15}\.\d{1,17}(?![\d.]))`;
const CANDIDATE = new RegExp(
  raw`(?:\(?(?:\+ ?\(?|%2B)|${START}(?:(?<![A-Z]-|%)|${AFTER_ESCAPE})${NO_DECIMALS}\(?)${PHONE}(?!\w)`,
  "g",
);
const RESTART = /\s(?=\(|0\d|\d{2,4}[.-]\d{3}|1-|\d{3}\s\d{3}\s\d{4})/;
/** The digits of a phone number. Only small territories have fewer, and an exit code may add two. */
const [FEWEST, MOST] = [7, 15];

const DATE = /^(?:(?:19|20)\d\d([./-])[01]?\d\1[0-3]?\d|[0-3]?\d([./-])[0-3]?\d\2(?:19|20)\d\d)(?!\d)/;
export const isDate = (value: string) => DATE.test(value);
/** Bare digits, or digits with one point, are more often an id or an amount. */
const PLAIN_NUMBER = /^\+?(?:[1-9]\d*(?:\.\d+)?|0\.\d+)$/;
/** Thousands, and ranges of years or hours. */
const AMOUNT = /^\+?[1-9]\d?(?:[ .]\d{3})+$|^[0-2]\d{3} ?- ?[0-2]\d{3}$/;
/** Most countries write a 0 before the area code, or put the code in brackets. Few other numbers look like that. */
const NATIONAL = /^(?:0[1-9]\d{0,3}(?: [/-] |[ ./-])|\(\d{2,5}\)[ -]?)\d{2,8}(?:[ .-]\d{2,8}){0,3}$/;
/** What joins the numbers of a list that has one label. */
const LIST_JOINT = /^["']?(?:[,;/]| or| and)\s{0,12}["']?$/;

const digitsOf = (value: string) => value.replace(/\D/g, "");

/** A number is a phone number by its country code, by the plan of one of `countries`, or by the words around it. */
export function phones(countries: readonly string[]): Finder {
  const plans = [...new Set(countries.map(planOfCountry))];
  const shortest = Math.min(FEWEST, ...plans.flatMap(shortLengths));
  const isUsual = (value: string, digits = digitsOf(value)) => plans.some((plan) => isFormatted(plan, value, digits));

  return (text, found) => {
    let cues: Uint8Array | undefined;
    let lastEnd = -Infinity;

    function cueFor(start: number, end: number) {
      cues ??= cuesIn(text);
      if (cues[start] === Cue.otherLabel) return Cue.otherLabel;
      if (hasLabelAfter(text, end)) return Cue.phoneLabel;
      const isListed = start - lastEnd < 16 && LIST_JOINT.test(text.slice(lastEnd, start));
      return cues[start] || (isListed ? Cue.nearPhoneWord : Cue.none);
    }

    function isPhone(written: string, _: string, start: number): boolean {
      const value = written.replace(/^%2B/, "+").replace(/x.*/, "");
      const digits = digitsOf(value);
      if (digits.length < shortest || digits.length > MOST + 2 || isDate(value)) return false;
      // A "+" says that it is a phone number, so it need only have a possible length. People mistype their own.
      if (value.includes("+") && isInternational(digits, /^\+\d+\.\d+$/.test(value) ? isValid : isPossible))
        return true;

      const end = start + written.length;
      const cue = cueFor(start, end);
      const isPlain = PLAIN_NUMBER.test(value);
      if (isPlain && !cue) return false;
      const isAmount = cue !== Cue.phoneLabel && AMOUNT.test(value);
      if (cue === Cue.otherLabel || isAmount) return !isPlain && isUsual(value, digits);
      if (digits.startsWith("00") && isInternational(digits.slice(2), isValid)) return true;
      if (plans.some((plan) => isDialled(plan, value, digits, Boolean(cue)))) return true;

      // No plan vouches for it, so nothing tells where it ends if other numbers touch it.
      if (digits.length < FEWEST || digits.length > MOST) return false;
      const isAlone = !/\d $/.test(before(text, start, 2)) && !/^[ :]\d/.test(text.slice(end, end + 2));
      const isLikely =
        cue === Cue.phoneLabel
          ? isAlone || cues?.[start] === Cue.phoneLabel
          : isAlone && (cue ? !isPlain : digits.length >= 10 && digits.length <= 12 && NATIONAL.test(value));
      return isLikely && !isUsual(withoutLastWord(value));
    }

    checked(CANDIDATE, isPhone, { shortest, restart: RESTART })(text, (start, end) => {
      lastEnd = end;
      found(start, end);
    });
  };
}

/** Germany's plan allows 4 digits too, but only a country with no trunk prefix writes no more than that. */
const shortLengths = ({ lengths, hasTrunk }: Plan) => (hasTrunk ? [] : lengths);

const isValid = (plan: Plan, national: string) => plan.isValid(national);
const isPossible = (plan: Plan, national: string) =>
  national.length >= FEWEST ? plan.lengths.includes(national.length) : plan.isValid(national);

function isInternational(digits: string, accepts: typeof isValid): boolean {
  for (let length = 1; length <= 3 && digits.length >= FEWEST; length++) {
    const plan = planOf(digits.slice(0, length));
    if (plan) return accepts(plan, digits.slice(length)) || accepts(plan, plan.withoutTrunk(digits.slice(length)));
  }
  return false;
}

const isFormatted = (plan: Plan, value: string, digits: string) =>
  plan.isValid(digits) && plan.isFormatted(value.match(/\d+/g) ?? []);

/** Whether someone in the plan's country would write a phone number so. */
function isDialled(plan: Plan, value: string, digits: string, hasCue: boolean): boolean {
  if (digits.length < FEWEST) {
    if (!shortLengths(plan).includes(digits.length)) return false;
    return hasCue ? plan.isValid(digits) : isFormatted(plan, value, digits);
  }
  const exitCode = plan.exitCode.exec(digits)?.[0];
  if (exitCode && isInternational(digits.slice(exitCode.length), isValid)) return true;
  const national = plan.withoutTrunk(digits);
  if (national !== digits && plan.isValid(national)) return true;
  if (!plan.isValid(digits)) return false;
  // Without its trunk prefix, almost any number is valid in a country such as Germany. It needs a word or the usual groups.
  return hasCue || !plan.hasTrunk || plan.lengths.length <= 2 || isFormatted(plan, value, digits);
}
