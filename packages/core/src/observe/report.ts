import { messageOf } from "../messages/errors.js";
import { CONTENT_KEYS, type ExecutionEvent, type Report, type ReportNode } from "./event.js";

export type ReportOption = boolean | { dir?: string; content?: boolean };

/** Gathers a run's events into a tree, and writes it when the run is over. */
export class Reporter {
  readonly name = "report";
  readonly #dir: string;
  readonly #content: boolean;
  readonly #open = new Map<string | undefined, ReportNode>();
  #root: Report | undefined;

  constructor(option: Exclude<ReportOption, false>) {
    const { dir = "report", content = true } = option === true ? {} : option;
    this.#dir = dir;
    this.#content = content;
  }

  onEvent(event: ExecutionEvent): void {
    const { id, kind, name, time, durationMs = 0, status = "ok", errorName, outcome } = event;
    if (event.phase === "start") {
      const node: ReportNode = { id, kind, name, startedAt: time, durationMs, status, data: {}, children: [] };
      this.#open.get(event.parentId)?.children.push(node);
      this.#open.set(id, node);
      return;
    }
    const node = this.#open.get(id) as ReportNode;
    this.#open.delete(id);
    const keys = Object.keys(event.data ?? {}).filter((key) => this.#content || !CONTENT_KEYS.includes(key));
    const data = Object.fromEntries(keys.map((key) => [key, event.data?.[key]]));
    // A tool's error text is its result, so it is left out with the rest of the content.
    const keepsErrors = this.#content || kind !== "tool";
    const error = keepsErrors ? event.error : undefined;
    const attempts = keepsErrors ? event.attempts : event.attempts?.map(({ error: _, ...attempt }) => attempt);
    Object.assign(node, { durationMs, status, outcome, error, errorName, attempts, data });
    if (event.depth === 0) this.#root = { version: 2, runId: event.runId, ...node };
  }

  async write(): Promise<void> {
    if (!this.#root) return;
    const folder = `${this.#dir}/${this.#root.runId}`;
    try {
      const { mkdir, writeFile } = await import("node:fs/promises");
      const json = `${JSON.stringify(this.#root, null, 2)}\n`;
      await mkdir(folder, { recursive: true });
      for (let n = 1; ; n++) {
        try {
          return await writeFile(`${folder}/report${n > 1 ? `-${n}` : ""}.json`, json, { flag: "wx" });
        } catch (error) {
          if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
        }
      }
    } catch (error) {
      const cure = "Check report.dir, and the room on its disk.";
      process.emitWarning(`The report was not written to ${folder}: ${messageOf(error)}. ${cure}`, "ThenaWarning");
    }
  }
}
