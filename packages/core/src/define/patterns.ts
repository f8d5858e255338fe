/**
 * Tests tool names against patterns, in which `*` stands for any run of characters.
 *
 * @example
 * matchTools(["read_*", "search"])("read_file"); // true
 */
export function matchTools(patterns: readonly string[]): (name: string) => boolean {
  const literal = (text: string) => text.replace(/[^\w]/g, "\\$&");
  const expressions = patterns.map((pattern) => new RegExp(`^${pattern.split(/\*+/).map(literal).join(".*")}$`, "s"));
  return (name) => expressions.some((expression) => expression.test(name));
}
