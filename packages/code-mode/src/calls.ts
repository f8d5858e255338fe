import { setImmediate } from "node:timers/promises";
import { messageOf, RunInterrupt, type Tool, type ToolContext, type ToolOutput } from "@thenajs/core";

/** Between two slices, the server can answer others. */
const CALLS_IN_SLICE = 50;

export interface Call {
  /** Its place among the script's calls. */
  id: number;
  tool: Tool;
  args: object;
  /** Missing while the call runs, and for good if a pause or a budget has stopped it. */
  output?: ToolOutput;
  /** A pause or a budget has stopped it. */
  isHeld?: true;
  /** Why the script may not go on after this call. */
  fatal?: string;
}

/** The tool calls of one script. It hands out their results one at a time, in the order in which they ended. */
export class ScriptCalls {
  readonly #tools: Map<string, Tool>;
  readonly all: Call[] = [];
  readonly #running = new Set<Promise<void>>();
  readonly #ended: Call[] = [];
  #hasThrown = false;
  #wake = () => {};

  constructor(
    private readonly ctx: ToolContext,
    tools: Tool[],
    private readonly maxCalls: number,
  ) {
    this.#tools = new Map(tools.map((tool) => [tool.name, tool]));
  }

  /** Starts all of these calls, or throws and starts none. */
  async start(wanted: [name: string, args: object][]): Promise<void> {
    if (this.all.length + wanted.length > this.maxCalls)
      throw new Error(`It made more than ${this.maxCalls} calls. Split the work over several scripts.`);
    // The script's own code can reach the bridge, so what it asks for is checked here.
    if (!wanted.every(([name]) => this.#tools.has(name))) throw new Error("It called a tool that it was not given.");
    for (const [index, [name, args]] of wanted.entries()) {
      if (index > 0 && index % CALLS_IN_SLICE === 0) await setImmediate();
      if (this.#hasThrown) return;
      const call: Call = { id: this.all.length, tool: this.#tools.get(name) as Tool, args };
      this.all.push(call);
      const running: Promise<void> = this.#make(call).then(() => {
        this.#running.delete(running);
        this.#wake();
      });
      this.#running.add(running);
    }
  }

  /** The next call that has a result, or `undefined` once none can come. */
  async nextEnded(): Promise<Call | undefined> {
    while (this.#ended.length === 0 && this.#running.size > 0) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
    return this.#ended.shift();
  }

  async settled(): Promise<void> {
    await Promise.all(this.#running);
  }

  async #make(call: Call): Promise<void> {
    const { name } = call.tool;
    try {
      call.output = await this.ctx.callTool(name, call.args);
      if (call.output.outcomeUnknown) call.fatal = `A call of ${name} did not finish: ${call.output.content}`;
    } catch (error) {
      // The script's promise never settles, so no `catch` sees a pause or a budget. Its other chains go on, and core stops
      // the run when run_code ends.
      if (error instanceof RunInterrupt) {
        call.isHeld = true;
        return;
      }
      this.#hasThrown = true;
      call.output = { content: messageOf(error), isError: true, outcomeUnknown: true };
      call.fatal = `A call of ${name} failed: ${call.output.content}`;
    }
    this.#ended.push(call);
  }
}
