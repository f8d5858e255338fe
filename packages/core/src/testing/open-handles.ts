import { AsyncLocalStorage, createHook } from "node:async_hooks";
import { setTimeout as sleep } from "node:timers/promises";

const KINDS: Record<string, string> = {
  Timeout: "a timer",
  TCPSERVERWRAP: "a server",
  PIPESERVERWRAP: "a server",
  TCPWRAP: "a socket",
  UDPWRAP: "a socket",
  PROCESSWRAP: "a child process",
  WORKER: "a worker",
  FSEVENTWRAP: "a file watcher",
  STATWATCHER: "a file watcher",
};

/** Closing a socket takes a few turns of the event loop. */
const CLOSE_POLLS = 20;

/** What `work` opened and left open, of the things that keep a process alive. The test runner's own do not count. */
export async function handlesLeftBy(work: () => Promise<void>): Promise<string[]> {
  const inside = new AsyncLocalStorage<true>();
  const handles = new Map<number, { kind: string; resource: { hasRef?(): boolean } }>();
  const hook = createHook({
    init(id, type, _trigger, resource) {
      const kind = KINDS[type];
      if (kind && inside.getStore()) handles.set(id, { kind, resource });
    },
    destroy: (id) => handles.delete(id),
  }).enable();
  const open = () => [...handles.values()].filter(({ resource }) => resource.hasRef?.() ?? true);
  try {
    await inside.run(true, work);
    for (let poll = 0; poll < CLOSE_POLLS && open().length; poll++) await sleep(10);
    return [...new Set(open().map(({ kind }) => kind))];
  } finally {
    hook.disable();
    inside.disable();
  }
}
