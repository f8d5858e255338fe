// The words around a number, which often say more than its digits do.
import { AFTER_ESCAPE, raw } from "./finder.js";

const words = (list: string) => raw`(?:(?<![a-z])|${AFTER_ESCAPE})(?:${list.replaceAll(" ", "|")})(?![a-z])`;

/** The words for a phone. A stem also matches inside a word, as in "homePhone" or "Telefonnummer". */
export const PHONE_NOUN = [
  "(?<!i|head|micro|ear|smart)phone|t[eé]l[eé]fo+n|mobi[el]l?|m[oó]vil|cell?ular|landline|hotline|whatsapp|rufnummer",
  "puhelin|телефон|моб|тел\\.|τηλ|手机|手機|电话|電話|携帯|전화|휴대폰|هاتف|جوال|تلفن|טלפון|फ़?ोन|मोबाइल|โทร|điện thoại",
  words("t[eé]l tlf ph mob cell fax handy portable gsm msisdn telepon"),
].join("|");
/** These name a phone only as a label, as in "Office: …" or "… (home)". */
const PLACE = "office|desk|home|work|direct|contact";
const CALL = words("call dial ring text sms appelez llame ll[aá]mame ligue звоните");
/** As in "reach me on" or "send messages to". */
const REACH = raw`${words("call(?:s|ed|ing)? reach(?:ed|able)? contact(?:ed)? text(?:s|ed)? ring sms messages? answer(?:s|ing)?")}(?: [a-z]{1,12}){0,2} (?:on|at|to)\b`;
const OWN_NUMBER = raw`\b(?:my|her|his|our|their|your|contact) (?:new )?number\b`;
/** The words for other things that have long numbers. */
const OTHER_NOUN = words(
  "id order invoice ref reference part sku serial tracking ticket account customer(?=\\sn) isbn ean zip postcode ssn licen[cs]e passport version total timestamp",
);

/**
 * What may stand between a label and its number, as in `"phone_number": "`, or "phone number is".
 * A line break needs a colon, since the last heading of a table is no label for the next row's first cell.
 */
const LINK = raw`[^\s\d]{0,8}?(?:[ _-]?(?:number|num|no|nr|n[uú]mero|is|ist|est|es|me|us|[^\w\s]{1,3})){0,4}[ \t"']{0,12}(?:[:=\[](?:[\s"'\[]|\\[nrt]){0,24})?(?=[\d(+])`;
const WORD = new RegExp(raw`(${PHONE_NOUN}|${REACH}|${OWN_NUMBER}|${words(PLACE)}(?=:))|(${CALL})|${OTHER_NOUN}`, "gi");
const LINKED = new RegExp(LINK, "iy");
const LABEL_AFTER = new RegExp(raw`[ -]?\(?(?:${PLACE}|phone|mobile|cell|fax)(?![a-z]| [a-z]|:)`, "iy");
/** How far a word speaks for the numbers after it: to the end of its line, and the start of the next. */
const SAME_SENTENCE = /.{0,32}(?:\r?\n)?/y;

/** What the words before a number say of it. */
export const Cue = { none: 0, nearPhoneWord: 1, phoneLabel: 2, otherLabel: 3 } as const;

/** The cue for a number that starts at each index of a text. */
export function cuesIn(text: string): Uint8Array {
  const cues = new Uint8Array(text.length + 1);
  for (const { 0: word, 1: label, 2: verb, index } of text.matchAll(WORD)) {
    const end = index + word.length;
    if (label || verb) {
      SAME_SENTENCE.lastIndex = end;
      SAME_SENTENCE.test(text);
      cues.fill(Cue.nearPhoneWord, end, SAME_SENTENCE.lastIndex + 1);
    }
    LINKED.lastIndex = end;
    if (verb || !LINKED.test(text)) continue;
    // In "phone_id" the last word decides, as it is matched last.
    cues[LINKED.lastIndex] = label ? Cue.phoneLabel : Cue.otherLabel;
  }
  return cues;
}

export function hasLabelAfter(text: string, end: number): boolean {
  LABEL_AFTER.lastIndex = end;
  return LABEL_AFTER.test(text);
}
