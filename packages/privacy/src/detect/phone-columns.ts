import type { Span } from "../span.js";
import { CHARACTERS_PER_STEP, type Work } from "../work.js";
import { inAscii } from "./finder.js";
import { isDate, PHONE } from "./phone.js";
import { PHONE_NOUN } from "./phone-words.js";

const NOUN = new RegExp(PHONE_NOUN, "i");
const HEADING = new RegExp(
  `^[^.!?]{0,20}(?:${PHONE_NOUN})\\p{L}{0,6}[ _.-]{0,2}(?:number|no|nr|\\d|#)?\\W{0,3}$`,
  "iu",
);
const NUMBER = new RegExp(`^([ "'\\\\]{0,40})(\\(?\\+?${PHONE})[ "'\\\\}\\]]{0,40}$`);
const LONGEST_ROW = 8192;

/** A pattern for each cell of a row. A cell in quotes may hold the separator. */
const CELLS = new Map(
  [..."\t|;,"].map((separator) => [separator, new RegExp(`(?<=^|[${separator}])(?:"[^"]*")*[^${separator}]*`, "g")]),
);

/** Finds the numbers under a heading such as "phone" in CSV, TSV or Markdown, however far below it they are. */
export function* phoneColumns(text: string): Work<Span[]> {
  const spans: Span[] = [];
  // A table inside a JSON string has escaped line breaks.
  const lineBreak = text.includes("\n") ? "\n" : "\\n";
  let table: ReturnType<typeof tableUnder>;
  for (let start = 0, end = 0, paused = 0; start < text.length; start = end + lineBreak.length) {
    end = text.indexOf(lineBreak, start);
    if (end < 0) end = text.length;
    if (end - start > LONGEST_ROW) continue;
    const row = text.slice(start, end).replace(/(?:\r|\\r)$/, "");
    const found = spans.length;
    if (!row.trim()) table = undefined;
    const cells = table ? [...inAscii(row).matchAll(table.cell)] : [];
    for (const column of table?.columns ?? []) {
      const cell = cells[column];
      const [, padding = "", number = ""] = (cell && NUMBER.exec(cell[0])) ?? [];
      if (!cell || number.replace(/\D/g, "").length < 7 || isDate(number)) continue;
      const at = start + cell.index + padding.length;
      spans.push({ kind: "phone", start: at, end: at + number.length });
    }
    if (spans.length === found && NOUN.test(row))
      table = tableUnder(lineBreak === "\n" ? row : row.replace(/^.*":"/, "")) ?? table;
    if (end - paused < CHARACTERS_PER_STEP) continue;
    paused = end;
    yield;
  }
  return spans;
}

function tableUnder(row: string) {
  const cell = CELLS.get([...CELLS.keys()].find((separator) => row.includes(separator)) ?? ",") as RegExp;
  const columns = (row.match(cell) ?? []).flatMap((heading, column) => (HEADING.test(heading.trim()) ? [column] : []));
  return columns.length ? { cell, columns } : undefined;
}
