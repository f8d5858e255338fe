import type { Outcome } from "@thenajs/core";
import { amount, isCall, metaOf, toolCallsIn } from "./data.js";
import { duration, line, plural, tail } from "./format.js";
import { isSlow, onionOf } from "./onion.js";
import { deliveredTo } from "./request.js";
import { outcomeOf, statusOf } from "./status.js";
import type { RunNode } from "./tree.js";

export interface Badge {
  text: string;
  tone: "good" | "bad" | "warn" | "info" | "plain";
}

const badge = (tone: Badge["tone"], text: string): Badge => ({ tone, text });
/** For meta keys that get no badge. The inspector shows them, and they would crowd a card. */
const quiet = () => undefined;

const GUARD = new Map<unknown, Badge>([
  ["deny", badge("bad", "denied")],
  ["rejected", badge("bad", "rejected")],
  ["expired", badge("bad", "expired")],
  ["approved", badge("good", "approved")],
]);
const AUDITED = new Map<unknown, Badge>([["deny", badge("warn", "would be denied")]]);

const OUTCOMES = new Map<Outcome | undefined, Badge>([
  ["crashed", badge("bad", "crashed")],
  ["paused", badge("warn", "paused")],
  ["stopped", badge("warn", "stopped")],
  ["cancelled", badge("plain", "cancelled")],
  ["not_reached", badge("plain", "not reached")],
]);
const FINISH_REASONS = new Map<unknown, Badge>([
  ["length", badge("warn", "cut at the length limit")],
  ["content_filter", badge("warn", "cut by a filter")],
]);
/** How much of the end of a streaming reply fits on a card. */
const TAIL_CHARS = 30;

/** Words and colours for the meta of first-party plugins. Any other key is shown as it was written. */
const KNOWN = new Map<string, (value: unknown, node: RunNode) => Badge | undefined>(
  Object.entries({
    cacheHit: (hit) => (hit ? badge("good", "cache hit") : undefined),
    refusedBy: (plugin, { end }) => end && badge("bad", `refused by ${line(plugin, 40)}`),
    waitReason: (reason, node) =>
      !node.end || outcomeOf(node) === "paused" ? badge("warn", line(reason, 60)) : undefined,
    stuck: () => badge("bad", "stuck"),
    savedTokens: quiet,
    savedCostUsd: quiet,
    guard: (decision, { data }) => (data.guardAudit ? AUDITED : GUARD).get(decision),
    guardRule: quiet,
    guardAudit: quiet,
    windowDropped: (messages) => badge("info", `${line(messages, 12)} dropped`),
    windowTruncated: (results) => badge("info", `${line(results, 12)} truncated`),
    windowOverflow: (over) => (over ? badge("warn", "over the window") : undefined),
    retries: (retries) => badge("warn", retries === 1 ? "1 retry" : `${line(retries, 12)} retries`),
    retryError: quiet,
    fallback: (provider) => (provider ? badge("warn", `fell back to ${line(provider, 40)}`) : undefined),
    fallbackErrors: quiet,
    timedOut: () => badge("warn", "timed out"),
    rateLimited: () => badge("bad", "rate limited"),
    rateLimitWaitMs: (ms) => badge("warn", `waited ${duration(amount(ms))}`),
    replayed: (replayed) => (replayed ? badge("good", "replayed") : undefined),
    replayedCalls: quiet,
    resumed: () => badge("info", "resumed"),
    outcomeUnknown: () => badge("warn", "outcome unknown"),
    cassette: (mode) => badge(mode === "replayed" ? "good" : "plain", line(mode, 40)),
    case: (key) => badge("info", key === null ? "no case" : `case ${line(key, 40)}`),
    handoffFrom: (agent) => badge("info", `handoff from ${line(agent, 40)}`),
    iterations: (iterations) => badge("plain", plural(amount(iterations), "iteration")),
    exhausted: (exhausted) => (exhausted ? badge("warn", "exhausted") : undefined),
  } satisfies Record<string, (value: unknown, node: RunNode) => Badge | undefined>),
);

export interface Caption {
  /** One line on what the call was about. */
  summary: string;
  /** One line of what the caller sent into the run, if this call was the first to read that. */
  delivered: string;
  badges: Badge[];
}

// Cached by the node's `data` object, which is replaced only when the node makes progress or ends. So a caption is
// seldom computed, however large the values are.
const captions = new WeakMap<object, Caption>();

export function captionOf(node: RunNode): Caption {
  const caption = captions.get(node.data) ?? {
    summary: summaryOf(node),
    delivered: deliveredLine(node),
    badges: badgesOf(node),
  };
  captions.set(node.data, caption);
  return caption;
}

function badgesOf(node: RunNode): Badge[] {
  const badges = metaOf(node).flatMap(([key, value]) => {
    const known = KNOWN.get(key);
    if (known) return known(value, node) ?? [];
    return badge("plain", value === true ? line(key, 40) : `${line(key, 40)}: ${line(value, 40)}`);
  });
  badges.sort((a, b) => Number(a.tone === "plain") - Number(b.tone === "plain"));
  if (isCall(node)) return [...callBadges(node), ...badges];
  return node.parent ? badges : [...runBadges(node), ...badges];
}

/** Names the `run` plugins that hold the run up, were slow or threw. */
function runBadges(root: RunNode): Badge[] {
  const { waitingIn } = root.progress ?? {};
  if (waitingIn) return [badge("warn", `waiting in ${line(waitingIn, 40)}`)];
  const { layers, settledBy } = onionOf(root);
  return layers.flatMap((layer) => {
    const plugin = line(layer.plugin, 40);
    if (layer === settledBy && layer.threw && statusOf(root) === "error") return badge("bad", `${plugin} threw`);
    return isSlow(layer, root) ? badge("warn", `${duration(layer.selfMs)} in ${plugin}`) : [];
  });
}

/** What holds a call up, or how it ended. */
function callBadges(node: RunNode): Badge[] {
  const { waitingIn } = node.progress ?? {};
  if (waitingIn) return [badge("warn", `waiting in ${line(waitingIn, 40)}`)];
  // The reason needs the room, and the icon says that the call has paused.
  if (node.data.waitReason && outcomeOf(node) === "paused") return [];
  const ending = OUTCOMES.get(outcomeOf(node)) ?? FINISH_REASONS.get(node.data.finishReason);
  return ending ? [ending] : [];
}

function deliveredLine(node: RunNode): string {
  return line(
    deliveredTo(node)
      .map(({ content }) => line(content) || "(attachments)")
      .join(" · "),
  );
}

function summaryOf(node: RunNode): string {
  const { kind, data, end, progress } = node;
  if (kind === "tool" && data.input !== undefined) return argumentsLine(data.input);
  // The error of a cancelled or paused node is that of whatever ended the run.
  if (end?.error) return statusOf(node) === "error" ? line(end.error) : "";
  if (progress?.text) return line(tail(progress.text, TAIL_CHARS));
  if (kind === "step" && node.children.length === 0) return line(data.output);
  if (kind !== "chat") return "";
  const times = new Map<string, number>();
  for (const { name } of toolCallsIn(data)) times.set(name, (times.get(name) ?? 0) + 1);
  const asked = [...times].map(([name, count]) => (count > 1 ? `${name} ×${count}` : name));
  return line(asked.length > 0 ? `calls ${asked.join(", ")}` : (data.response ?? ""));
}

function argumentsLine(input: unknown): string {
  if (typeof input !== "object" || input === null) return line(input);
  const pairs = Object.entries(input).slice(0, 10);
  return line(pairs.map(([key, value]) => `${key}: ${line(value)}`).join(", "));
}
