import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import type { AttemptRecord, ExecutionEvent, NodeKind, Report, ReportNode } from "@thenajs/core";
import { fromVersion1 } from "./upgrade.js";

const MAX_MIB = 200;
const MAX_DEPTH = 500;
const KINDS: NodeKind[] = ["workflow", "loop", "parallel", "branch", "agent", "step", "chat", "tool"];

const isObject = (value: unknown) => typeof value === "object" && value !== null && !Array.isArray(value);
const isString = (value: unknown) => typeof value === "string";
const isAttempt = (attempt: Partial<AttemptRecord> | null) =>
  isString(attempt?.name) && isString(attempt.outcome) && Number.isFinite(attempt.durationMs);
const FIELDS: Record<keyof ReportNode, (value: unknown) => boolean> = {
  id: isString,
  kind: (kind) => KINDS.some((known) => known === kind),
  name: isString,
  startedAt: (time) => typeof time === "number" && !Number.isNaN(new Date(time).getTime()),
  durationMs: Number.isFinite,
  status: (status) => status === "ok" || status === "error",
  error: (error) => error === undefined || isString(error),
  errorName: (name) => name === undefined || isString(name),
  outcome: (outcome) => outcome === undefined || isString(outcome),
  attempts: (attempts) => attempts === undefined || (Array.isArray(attempts) && attempts.every(isAttempt)),
  data: (data) => data === undefined || isObject(data),
  children: Array.isArray,
};

/** Finds the report files for these paths. Each path is a report, a run's folder, or a folder of runs' folders. */
export async function findReports(paths: string[]): Promise<string[]> {
  const files: string[] = [];
  for (const path of paths) {
    const found = await stat(path).catch((cause: NodeJS.ErrnoException) => {
      throw cause.code === "ENOENT" ? new Error(`There is no file or folder ${JSON.stringify(path)}.`) : cause;
    });
    const reports = found.isDirectory() ? await reportsIn(path, 1) : [path];
    if (reports.length === 0) {
      throw new Error(`${JSON.stringify(path)} holds no report.json. A run writes one when it has report: true.`);
    }
    for (const report of reports) files.push(report);
  }
  let bytes = 0;
  // A file that cannot be read, such as a dangling link, is reported when its turn comes.
  for (const file of files) bytes += (await stat(file).catch(() => undefined))?.size ?? 0;
  if (bytes > MAX_MIB * 2 ** 20) throw new Error(`One page holds up to ${MAX_MIB} MiB of reports. Name fewer runs.`);
  return files;
}

async function reportsIn(folder: string, levels: number): Promise<string[]> {
  const files: string[] = [];
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) files.push(...(levels > 0 ? await reportsIn(path, levels - 1) : []));
    else if (/^report.*\.json$/i.test(entry.name)) files.push(path);
  }
  return files;
}

/** Reads a report, and rebuilds the start and end events of the run that wrote it. */
export async function readReport(file: string): Promise<ExecutionEvent[]> {
  const notReport = (why: string) => new Error(`${JSON.stringify(file)} is not a Thena report: ${why}.`);
  const text = new TextDecoder().decode(await readFile(file));
  let report: Omit<Report, "version"> & { version: number };
  try {
    report = JSON.parse(text);
  } catch {
    throw notReport(text.trim() ? "it is not JSON in UTF-8, or it was cut short" : "it is empty");
  }
  if (!isObject(report) || !Number.isInteger(report.version) || !isString(report.runId)) {
    throw notReport('it lacks the "version" and "runId" of a report.json');
  }
  if (report.version !== 1 && report.version !== 2) {
    throw new Error(`${JSON.stringify(file)} has report format ${report.version}. Use a newer @thenajs/flow.`);
  }

  const events: ExecutionEvent[] = [];
  const visit = (node: ReportNode, depth: number, parentId?: string) => {
    if (depth > MAX_DEPTH) throw notReport(`it is nested more than ${MAX_DEPTH} deep`);
    const [wrong] = Object.entries(FIELDS).find(([key, fits]) => !fits(node?.[key as keyof ReportNode])) ?? [];
    if (wrong) throw notReport(`a node at depth ${depth} has no valid "${wrong}"`);
    const { id, kind, name, startedAt, durationMs, status, outcome, error, errorName, attempts, data } =
      report.version === 1 ? fromVersion1(node) : node;
    const place = { kind, name, runId: report.runId, id, parentId, depth };
    events.push({ phase: "start", ...place, time: startedAt });
    for (const child of node.children) visit(child, depth + 1, id);
    const ending = { durationMs, status, outcome, error, errorName, attempts, data };
    events.push({ phase: "end", ...place, time: startedAt + durationMs, ...ending });
  };
  visit(report, 0);
  return events;
}
