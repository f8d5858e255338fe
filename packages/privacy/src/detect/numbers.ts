// Card numbers, IBANs and IP addresses. Each has a check that most other numbers fail.
import { isIP } from "node:net";
import { before, checked, raw, START } from "./finder.js";

const GAP = raw`(?: {1,2}|\t| ?- ?)`;

const CARD = new RegExp(
  raw`${START}\d{4}(?:\d{8,15}|(?:${GAP}\d{3,6}){2,4}|(?:\.\d{3,6}){2,4})(?!\w|\.\d|-(?!\d\d/\d\d)\d)`,
  "g",
);
const CARD_WORD = /card|\b(?:cc|pan|visa|amex|maestro)\b|karte|carte|tarjeta|cartão|карт|卡|カード/i;

function isCard(value: string, text: string, at: number): boolean {
  // The Luhn check.
  let [sum, digits] = [0, 0];
  for (let index = value.length - 1; index >= 0; index--) {
    const digit = value.charCodeAt(index) - 48;
    if (digit < 0) continue;
    const term = digits++ % 2 ? digit * 2 : digit;
    sum += term > 9 ? term - 9 : term;
  }
  if (sum % 10 || digits < 12 || digits > 19) return false;
  // One id in ten passes that check, so a rare length or issuer needs a word such as "card".
  return (digits > 12 && /^[2-6]/.test(value)) || CARD_WORD.test(before(text, at, 40));
}

const IBAN = new RegExp(
  raw`${START}[A-Z]{2}\d\d(?:[A-Z\d]{11,30}|(?:${GAP}[A-Z\d]{4}){2,7}(?:${GAP}[A-Z\d]{1,3})?)(?!\w)`,
  "gi",
);

/** The check of ISO 13616: with its first four characters moved to the end, an IBAN leaves 1 when divided by 97. */
function isIban(value: string): boolean {
  let [remainder, length] = [0, 0];
  for (let index = 0; index < value.length; index++) {
    const code = value.charCodeAt((index + 4) % value.length);
    if (code < 48) continue;
    // A letter of either case counts as 10 to 35.
    remainder = (code > 57 ? remainder * 100 + (code % 32) + 9 : remainder * 10 + code - 48) % 97;
    length++;
  }
  return length >= 15 && remainder === 1;
}

const IP = new RegExp(
  raw`${START}(?:(?:[\da-f]{0,4}:){2,7}(?:\d{1,3}(?:\.\d{1,3}){3}|[\da-f]{1,4}|(?<=::))|\d{1,3}(?:\.\d{1,3}){3})(?!\w|\.\d)` +
    raw`|(?<=\d-)\d{1,3}(?:\.\d{1,3}){3}(?!\w|\.\d)`,
  "gi",
);
const VERSION_WORD = /(?:\b(?:version|ver\.?|release|build|section|chapter|clause)|§)\W{1,4}$/i;

// Forms with no digit such as "Face::add", short ones such as "::1", and netmasks name nobody.
const isAddress = (value: string, text: string, at: number) =>
  /^(?!255\.).*\d/.test(value) && isIP(value) !== 0 && !VERSION_WORD.test(before(text, at, 24));

export const cards = checked(CARD, isCard, { shortest: 12 });
export const ibans = checked(IBAN, isIban, { shortest: 15 });
export const ipAddresses = checked(IP, isAddress);
