import type { RunContext } from "@thenajs/core";
import type { Line } from "../journal/entries.js";
import type { Lease } from "../runs/lease.js";
import type { Checkpoints } from "./checkpoints.js";
import type { Failures } from "./failures.js";
import type { JournalIndex } from "./journal-index.js";
import type { Replay } from "./replay.js";

/** What `DurableRun` gives to each of the classes that it is made of. */
export interface Parts {
  run: RunContext;
  journal: Lease;
  /** The journal as it was when this `app.run()` began. */
  lines: Line[];
  index: JournalIndex;
  replay: Replay;
  checkpoints: Checkpoints;
  failures: Failures;
}
