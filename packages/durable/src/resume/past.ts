import type { Line, Outcome, Start } from "../journal/entries.js";
import { ancestorsOf } from "../placement.js";

/** A place that a resume must pass, and the line of the journal that says so. */
export interface Waypoint {
  path: string;
  line: number;
}

/** What earlier runs with this id did. */
export interface Past {
  outcomes: Map<string, Outcome & Waypoint>;
  /** The attempts that started at each path. */
  starts: Map<string, (Start & Waypoint)[]>;
  /** Tools that started and did not finish, and whether each may run again. */
  unfinished: Map<string, boolean>;
  /** In the order in which they happened. */
  way: Waypoint[];
}

export function readPast(lines: Line[]): Past {
  const outcomes: Past["outcomes"] = new Map();
  const starts: Past["starts"] = new Map();
  const order = new Map<Waypoint, number>();
  const rank = (waypoint: Waypoint) => order.get(waypoint) as number;
  const place = <Entry extends { path: string }>(entry: Entry, line: number) => {
    const placed = { ...entry, line };
    order.set(placed, order.size);
    return placed;
  };

  for (const [line, { entries }] of lines.entries()) {
    for (const entry of entries) {
      if (!("path" in entry)) continue;
      const { path } = entry;
      if (entry.type === "start") {
        const attempts = starts.get(path) ?? [];
        const [first] = attempts;
        if (first?.tool) forgetInside({ outcomes, starts }, path, (waypoint) => rank(waypoint) > rank(first));
        starts.set(path, [...attempts, place(entry, line)]);
        // A larger budget has let in a call that was refused.
        outcomes.delete(path);
      } else if (entry.type === "unstart") starts.get(path)?.pop();
      else if (entry.type === "retry") outcomes.delete(path);
      else outcomes.set(path, place(entry, line));
    }
  }

  const unfinished: Past["unfinished"] = new Map();
  const inDoubt: Waypoint[] = [];
  for (const [path, attempts] of starts) {
    if (!attempts[0]?.tool || outcomes.has(path)) continue;
    const repeatable = attempts.every((attempt) => attempt.repeatable);
    unfinished.set(path, repeatable);
    if (!repeatable) inDoubt.push(attempts[0]);
  }

  // A call that is answered from the journal does not run, so nothing that was nested in it comes by again.
  const isInside = (waypoint: Waypoint, path: string) => {
    const outcome = outcomes.get(path);
    return outcome ? outcome.type !== "refusal" && rank(outcome) > rank(waypoint) : unfinished.get(path) === false;
  };
  const way = [...outcomes.values(), ...inDoubt]
    .filter((waypoint) => !ancestorsOf(waypoint.path).some((path) => isInside(waypoint, path)))
    .sort((a, b) => rank(a) - rank(b));

  return { outcomes, starts, unfinished, way };
}

/** Another attempt of a call starts its nested runs afresh, on the paths that those of the last attempt had. */
export function forgetInside(
  { outcomes, starts, unfinished }: Pick<Past, "outcomes" | "starts"> & Partial<Past>,
  call: string,
  isOfLastAttempt: (waypoint: Waypoint) => boolean = () => true,
): void {
  for (const waypoint of [...outcomes.values(), ...[...starts.values()].flat()]) {
    if (!waypoint.path.startsWith(`${call}/`) || !isOfLastAttempt(waypoint)) continue;
    for (const known of [outcomes, starts, unfinished]) known?.delete(waypoint.path);
  }
}
