import { setTimeout as sleep } from "node:timers/promises";

/** This process's CPU microseconds so far, GC and JIT threads included. */
export function cpu() {
  const { user, system } = process.cpuUsage();
  return user + system;
}

export async function cpuOf(work) {
  const start = cpu();
  await work();
  return cpu() - start;
}

/** The bytes that are still reachable. It needs --expose-gc. */
export async function heap() {
  for (let i = 0; i < 3; i++) {
    await sleep(10);
    globalThis.gc();
  }
  return process.memoryUsage().heapUsed;
}

export function median(list) {
  const sorted = list.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export const show = (n) => Number(n.toPrecision(3)).toLocaleString("en-US");
