import { type CountryCode, getCountries, getExampleNumber } from "libphonenumber-js/max";
import examples from "libphonenumber-js/mobile/examples";
import { expect, test } from "vitest";
import { privacy } from "../src/index.js";

/** In `line`, each value that must be masked is between « and ». Everything else must stay. */
function expectMasked(line: string, countries?: string[]) {
  const { redact } = privacy({ secret: "s", countries });
  expect(redact(line.replace(/[«»]/g, "")).replace(/<\w+:[\da-f]{12}>/g, "█")).toBe(line.replace(/«.*?»/g, "█"));
}

test.each([
  "My phone number is «07911 123456».",
  "Telefon: «030 901820»",
  "You can reach me on «4155552671».",
  "«415\u2011555\u20112671»",
  "«+1 213-373-4253x12»",
  "Tel. «030 / 1234567»",
  "«+49 30 - 1234567»",
  "«011 44 20 7946 0958»",
  "«090ー1234ー5678»",
  "«+٩٦٦ ٥١ ٢٣٤ ٥٦٧٨» «+۹۸ ۹۱۲ ۳۴۵ ۶۷۸۹» «+९१ ८१२३४ ५६७८९»",
  "手机号«13123456789»",
  "телефон «9123456789»",
  "móvil «612345678», celular: «11961234567»",
  '{"homePhone":"«55512345»","phone_numbers":["«4155552671»","«4155552672»"]}',
  "«415 555 2671» «415 555 2672»",
  "Phone: «415 555 2671» 12 Main Street",
  "«555 0142» (home)",
  "Phone:\n«555 0142»",
  "Customer: «020 7946 0123», account «415-555-2671»",
  "https://shop.example/?to=«%2B14155552671»&e=«ann%40example.com»",
  "https://shop.example/?next=%2Fu%3Fe%3D«ann%2Bshop%40example.com»",
  String.raw`{"to":"«j\u00fcrgen@m\u00fcller.example»","cc":"\u201c«\u00fcber@example.com»"}`,
  "VALUES (N'«cy@example.com»', '«o'brien@example.ie»')",
  "_«ann@example.com»_ and __«bo@example.com»__",
  "«4111.1111.1111.1111», «4111\t1111\t1111\t1111», «4111  1111  1111  1111»",
  "«4111\u20111111\u20111111\u20111111» «4111111111111111»-12/29",
  "My card is «501800000009».",
  "IBAN «DE89-3704-0044-0532-0130-00»",
  'name,phone,order\n"Smith, Ann of the Accounts Department",«4155552671»,4155552672\r\nBo,"«55512345»",12345678',
  "| Name | Mobile no. |\n| --- | --- |\n| Ann Smith-Jones of the Accounts Department | «7911123456» |",
  String.raw`{"csv":"name;Telefon\r\nAnn Smith-Jones of the Accounts Department;«4155552671»\r\nBo;«4155552672»"}`,
])("it masks %j", (line) => expectMasked(line));

test.each([
  "The phone costs 1 299 000 won, or 1234567.89 in all.",
  "The iPhone order 112-7366106-0914612 has shipped.",
  "Call on 2024-03-15 or 15.03.2024, 0900-1700.",
  "Add text/x-lua\n\n1.47.0 / 2021-04-01",
  "The call failed after 12345678 ms.",
  '{"text":"12345678","phone_id":12345678,"phoneVerifiedAt":1710495015}',
  "Mobile revenue rose by +1234567.50, in 2019-2023.",
  "Account 501800000009, invoice 0123-456789",
  "0.7081 0.8268 0.0199 415.5552 671.1",
  "name,phone,joined\nAnn,,20240315\nBo,2024-03-15,12345678",
])("it leaves %j", (line) => expectMasked(line));

test.each([
  ["IN", "98765 43210"],
  ["RU", "912 345-67-89"],
  ["AR", "11 2345-6789"],
])("in %s, %s is masked without its trunk prefix", (country, number) => expectMasked(`It is «${number}».`, [country]));

test("each country's example number is masked, in its international and its national form", () => {
  const isMasked = (country: CountryCode, number: string, label = "") =>
    new RegExp(`^${label}<phone:\\w+>$`).test(privacy({ secret: "s", countries: [country] }).redact(label + number));
  const missed = getCountries().flatMap((country) => {
    const example = getExampleNumber(country, examples);
    // Bare digits need a word in every country.
    return [example.formatInternational(), example.formatNational()]
      .filter((number) => !isMasked(country, number, /^\d+$/.test(number) ? "Phone: " : ""))
      .map((number) => `${country} ${number}`);
  });
  expect(missed).toEqual([]);
});

test("a placeholder that has only digits is not masked again", () => {
  const text = "<phone:415555267112> <card:411111111117>";
  expect(privacy({ secret: "s" }).redact(text)).toBe(text);
});

test("a value is masked wherever it lies in a long text", () => {
  const row = "Phone: «555 0142», «maria.lopez@example.com», «4111 1111 1111 1111» and «+44 20 7946 0958». ";
  expectMasked(Array.from({ length: 4000 }, (_, i) => row + "-".repeat(i % 7)).join(" "));
  expectMasked(`id,phone\n${"1234567,«5550142»\n".repeat(4000)}`);
});
