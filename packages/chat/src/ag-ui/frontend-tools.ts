import {
  checkOptions,
  is,
  type JsonSchema,
  type RunContext,
  type Schema,
  type ThenaPlugin,
  type Untyped,
} from "@thenajs/core";
import type { DurablePlugin } from "@thenajs/durable";

/** A tool as an AG-UI client declares it. */
export interface FrontendTool {
  name: string;
  description?: string | undefined;
  parameters?: JsonSchema | undefined;
}

const isTools = is.list(
  is.thatHas("a tool", { name: is.required(is.text), description: is.string, parameters: is.object }),
);

/**
 * Gives each top-level agent the tools that `toolsOf` returns. A call pauses the turn until the browser gives its result.
 *
 * @example
 * await app.use(frontendTools(journal, (run) => run.data.tools));
 */
export function frontendTools<Data = Untyped>(
  journal: DurablePlugin,
  toolsOf: (run: RunContext<Data>) => readonly FrontendTool[] | undefined,
): ThenaPlugin<Data> {
  const isJournal = is.thatHas("what durable() returned", { tool: is.required(is.function) });
  checkOptions(
    "frontendTools()",
    { journal, toolsOf },
    { journal: is.required(isJournal), toolsOf: is.required(is.function) },
  );
  return {
    name: "frontend-tools",
    provideTools({ run, depth, tools: own }) {
      const tools = (depth === 0 && toolsOf(run)) || [];
      checkOptions("frontendTools()", { tools }, { tools: isTools });
      // A page must not be able to replace a tool of the server's.
      return tools
        .filter(({ name }) => !own.some((tool) => tool.name === name))
        .map(({ name, description = "", parameters }) =>
          journal.tool({ name, description, schema: unchecked(parameters) }),
        );
    },
  };
}

/** The arguments go only to the page that has declared the schema, so it is the page's job to check them. */
function unchecked(parameters: JsonSchema = { type: "object" }): Schema<Record<string, unknown>> {
  const validate = (value: unknown) =>
    is.object.test(value)
      ? { value: value as Record<string, unknown> }
      : { issues: [{ message: "Expected an object" }] };
  const jsonSchema = { input: () => parameters, output: () => parameters };
  return { "~standard": { version: 1, vendor: "thena", validate, jsonSchema } };
}
