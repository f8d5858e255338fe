import { matchTools } from "@thenajs/core";

/**
 * Whether `pattern` nearly matches `name`: with one slip of the keyboard, or two in a long name. The first letter must be
 * right, since `set_*` is no misspelling of `get_order`. A wildcard stands only for whole words, since `exec*` is none of
 * `exercise`.
 */
export function nearlySpells(pattern: string, name: string): boolean {
  // `deleteUser` is meant for `delete_user`. Next to a wildcard, a separator limits what the pattern covers, and so counts.
  const fold = (text: string) => text.replace(/[_-]/g, pattern.includes("*") ? "_" : "").toLowerCase();
  const [wanted, given] = [fold(pattern), fold(name)];
  if (matchTools([wanted])(given)) return true;
  const letters = wanted.replace(/[*_]/g, "").length;
  const isWordEdge = (at: number) => at === 0 || !/^([a-z]{2}|[A-Z][a-zA-Z])$/.test(name.slice(at - 1, at + 1));
  return slipsBetween(wanted, given, isWordEdge) <= (letters < 4 ? 0 : letters < 12 ? 1 : 2);
}

/** The Damerau-Levenshtein distance, where `*` stands at no cost for any text between two edges. */
function slipsBetween(pattern: string, name: string, isEdge: (at: number) => boolean): number {
  const firstLetter = pattern.search(/[^*]/);
  const rows = [[0]];
  const at = (row: number, column: number) => rows[row]?.[column] ?? Infinity;
  for (let row = 1; row <= pattern.length; row++) {
    const letter = pattern[row - 1];
    const slip = row - 1 > firstLetter ? 1 : Infinity;
    const cells: number[] = [];
    rows.push(cells);
    let beforeWildcard = Infinity;
    for (let column = 0; column <= name.length; column++) {
      if (letter === "*") {
        if (isEdge(column)) beforeWildcard = Math.min(beforeWildcard, at(row - 1, column));
        cells.push(isEdge(column) ? beforeWildcard : Infinity);
        continue;
      }
      // A letter in a separator's place makes another word: `write_*` is not meant for `writer`.
      const replaced = at(row - 1, column - 1) + (letter === name[column - 1] ? 0 : letter === "_" ? Infinity : slip);
      const isSwap = row - 2 > firstLetter && letter === name[column - 2] && pattern[row - 2] === name[column - 1];
      const swapped = isSwap ? at(row - 2, column - 2) + 1 : Infinity;
      cells.push(Math.min(replaced, swapped, at(row - 1, column) + slip, at(row, column - 1) + 1));
    }
  }
  return at(pattern.length, name.length);
}
