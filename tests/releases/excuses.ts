export interface Excuse {
  /** A commit in `RELEASES`. */
  release: string;
  /** As the failed check prints it: "docs/chat.md:12", "recipes/webhook.ts", or the name of a test of the recipes. */
  program: string;
  /** The title of the changelog's step that tells users what to do: the words in `**Upgrade: <title>**`. */
  step: string;
}

/** The programs of a release that this build breaks on purpose. CONTRIBUTING.md says when that is allowed. */
export const EXCUSES: Excuse[] = [];
