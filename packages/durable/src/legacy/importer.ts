import type { Store } from "@thenajs/store";
import type { Importer } from "../runs/runs.js";

export function importerFor(_store: Store): Importer {
  return {
    importAll: async () => {},
    importRun: async () => false,
    importThread: async () => false,
    forgetRun: async () => {},
  };
}
