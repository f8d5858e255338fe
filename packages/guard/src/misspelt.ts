/**
 * Whether `pattern` nearly matches `name`: with one slip of the keyboard, or two in a long name. The first letter must be
 * right, since `set_*` is no misspelling of `get_order`.
 */
export function nearlySpells(pattern: string, name: string): boolean {
  // `deleteUser` is meant for `delete_user`. Next to a wildcard, a separator limits what the pattern covers, and so counts.
  const fold = (text: string) => (pattern.includes("*") ? text : text.replace(/[_-]/g, "")).toLowerCase();
  const [wanted, given] = [fold(pattern), fold(name)];
  const letters = wanted.replace(/[*_-]/g, "").length;
  if (wanted[0] !== "*" && wanted[0] !== given[0]) return false;
  return slipsBetween(wanted, given) <= (letters < 4 ? 0 : letters < 12 ? 1 : 2);
}

/** The Damerau-Levenshtein distance, where `*` stands for any text at no cost. */
function slipsBetween(pattern: string, name: string): number {
  const rows = [Array.from({ length: name.length + 1 }, (_, length) => length)];
  const at = (row: number, column: number) => rows[row]?.[column] ?? Infinity;
  for (let row = 1; row <= pattern.length; row++) {
    const letter = pattern[row - 1];
    const cost = letter === "*" ? 0 : 1;
    const cells: number[] = [];
    rows.push(cells);
    for (let column = 0; column <= name.length; column++) {
      const replaced = at(row - 1, column - 1) + (letter === name[column - 1] ? 0 : cost);
      const isSwap = letter === name[column - 2] && pattern[row - 2] === name[column - 1];
      const swapped = isSwap ? at(row - 2, column - 2) + 1 : Infinity;
      cells.push(Math.min(replaced, swapped, at(row - 1, column) + cost, at(row, column - 1) + cost));
    }
  }
  return at(pattern.length, name.length);
}
