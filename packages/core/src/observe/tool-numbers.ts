import type { ToolSpec } from "../messages/provider.js";
import { same } from "./same.js";
import { snapshot } from "./snapshot.js";

/** A description that changes with each call would otherwise make each look-up slower than the last. */
const MOST_VERSIONS = 8;

/** Numbers the tool definitions of a run, so that observers get each schema once, and not with every model call. */
export class ToolNumbers {
  readonly #versions = new Map<string, { spec: ToolSpec; number: number }[]>();
  #count = 0;

  describe(tools: ToolSpec[]) {
    let newToolSpecs: Record<number, unknown> | undefined;
    const toolSpecs = tools.map(({ name, description, parameters }) => {
      const spec = { name, description, parameters };
      const versions = this.#versions.get(name) ?? [];
      const known = versions.find((version) => same(version.spec, spec));
      if (known) return known.number;
      const number = this.#count++;
      this.#versions.set(name, [{ spec, number }, ...versions].slice(0, MOST_VERSIONS));
      newToolSpecs ??= {};
      newToolSpecs[number] = snapshot(spec);
      return number;
    });
    return { toolSpecs, newToolSpecs };
  }
}
