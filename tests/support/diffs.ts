/** Applies each hunk of a page's `diff` blocks to the first of the files that it fits. A blank line ends a hunk. */
export function applyDiffs(markdown: string, files: string[]): string[] {
  const edited = [...files];
  const hunks = Array.from(markdown.matchAll(/^```diff\n(.*?)\n```/gms)).flatMap(([, diff]) => diff!.split("\n\n"));
  for (const hunk of hunks) {
    const without = (sign: string) =>
      hunk
        .split("\n")
        .flatMap((line) => (line[0] === sign ? [] : line.slice(1)))
        .join("\n");
    const at = edited.findIndex((text) => text.includes(without("+")));
    if (at < 0) throw new Error(`No file fits this change:\n${hunk}`);
    edited[at] = edited[at]!.replace(without("+"), () => without("-"));
  }
  return edited;
}
