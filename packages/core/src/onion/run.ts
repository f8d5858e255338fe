import type { ThenaPlugin } from "../app/plugin.js";
import { RunInterrupt } from "../messages/errors.js";
import { LayerTimer } from "../observe/layer-timer.js";
import { same } from "../observe/same.js";
import { snapshot } from "../observe/snapshot.js";
import type { RunInvocation } from "../run/options.js";
import { handled } from "../stopping/handled.js";
import type { Task } from "../task/task.js";
import { compose, type Layer } from "./compose.js";
import { calledTwice } from "./layers/plugin.js";

type Next = () => Promise<unknown>;

export interface WholeRun {
  inv: RunInvocation;
  root: Task;
  steps(): Promise<unknown>;
  /** For the root's `data.layers`: one timer for each plugin. Missing if nobody asks for layers. */
  layerTimers: Map<object, LayerTimer> | undefined;
}

/** The onion of the plugins' `run` methods around a run's steps, or `undefined` if no plugin has that method. */
export function runOnion(installed: readonly ThenaPlugin[]) {
  const plugins = installed.filter((plugin) => plugin.run).map(runLayer);
  return plugins.length ? compose(plugins, ({ steps }) => steps()) : undefined;
}

function runLayer(plugin: ThenaPlugin): Layer<WholeRun, unknown> {
  return (inner) => async (whole) => {
    whole.root.throwIfStopped();
    let called = false;
    let outputIsUndefined = false;
    let cause: unknown;
    const next = async () => {
      if (called) throw calledTwice(plugin.name, "To repeat a run, call app.run() again.");
      called = true;
      try {
        const output = await inner(whole);
        outputIsUndefined = output === undefined;
        return output;
      } catch (error) {
        cause = error;
        // Interrupt the run now, so that it stops even if the plugin catches the error.
        if (error instanceof RunInterrupt) whole.root.interrupt(error);
        throw error;
      }
    };
    const callPlugin = async (itsNext: Next) => {
      const output = await plugin.run?.(whole.inv, () => handled(itsNext()));
      if (output !== undefined || !called || outputIsUndefined) return output;
      const cure = "Await next(), and return what it gave you or throw what it threw.";
      throw new TypeError(`Plugin "${plugin.name}" returned undefined from run(). ${cure}`, { cause });
    };
    if (!whole.layerTimers) return callPlugin(next);
    const timer = new LayerTimer(plugin.name);
    whole.layerTimers.set(plugin, timer);
    return timedRun(callPlugin, next, timer);
  };
}

/** Calls a plugin's `run` method, and records its own time, whether it changed the output, and whether it threw. */
async function timedRun(callPlugin: (next: Next) => Promise<unknown>, next: Next, timer: LayerTimer): Promise<unknown> {
  let inner: { output: unknown } | undefined;
  const innerErrors: unknown[] = [];
  const timedNext = async () => {
    timer.calledNext = true;
    timer.leave();
    try {
      const output = await next();
      inner = { output: snapshot(output) };
      return output;
    } catch (error) {
      innerErrors.push(error);
      throw error;
    } finally {
      timer.enter();
    }
  };

  timer.enter();
  try {
    const output = await callPlugin(timedNext);
    if (timer.calledNext && !(inner && same(inner.output, snapshot(output)))) timer.markChanged("result");
    return output;
  } catch (error) {
    timer.threw = !innerErrors.includes(error);
    throw error;
  } finally {
    timer.leave();
  }
}
