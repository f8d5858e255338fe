import type { Documents, Store } from "../store/store.js";

const ASKED = "asked-";

/** The open questions, with those of kind "result" that 6b0c833 kept among the answers. */
export function questionDocuments({ questions, answers }: Store): Documents {
  return {
    add: questions.add,
    get: async (id) => (await questions.get(id)) ?? answers.get(ASKED + id),
    delete: async (id) => void (await Promise.all([questions.delete(id), answers.delete(ASKED + id)])),
    async ids() {
      const [own, others] = await Promise.all([questions.ids(), answers.ids()]);
      return [...own, ...others.filter((id) => id.startsWith(ASKED)).map((id) => id.slice(ASKED.length))];
    },
  };
}
