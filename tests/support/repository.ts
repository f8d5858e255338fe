import { execFileSync } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A git repository in a temp folder, with one commit for each subject, oldest first. The default has a long log. */
export function makeRepository(
  subjects = Array.from({ length: 120 }, (_, n) => `${["Add", "Fix", "Tidy"][n % 3]} part ${n} of the billing service`),
) {
  const path = mkdtempSync(join(tmpdir(), "thena-repo-"));
  const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const commits = subjects.map((subject, n) => {
    const header = `commit refs/heads/main\ncommitter Test <test@example.com> ${1_700_000_000 + n} +0000\n`;
    return `${header}${data(subject)}M 644 inline billing.js\n${data(`// TODO: round the total\nexport const part = ${n};\n`)}`;
  });
  execFileSync("git", ["init", "--quiet", "--initial-branch=main", path]);
  execFileSync("git", ["-C", path, "fast-import", "--quiet"], { input: commits.join("") });
  return path;
}
