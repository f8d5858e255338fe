const grouped = new Intl.NumberFormat("en");
const short = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const twoDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 });
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });
const calendar = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

export const count = (value: number) => grouped.format(value);
export const plural = (value: number, noun: string) => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
export const tokens = (value: number) => `${short.format(value).toLowerCase()} tokens`;
export const dollars = (value: number) => `$${value >= 0.095 ? value.toFixed(2) : twoDigits.format(value)}`;
export const timeOfDay = (time: number) => clock.format(time);
export const dateAndTime = (time: number) => calendar.format(time);

export function duration(ms: number): string {
  if (ms < 9.95) return `${twoDigits.format(Number(ms.toFixed(2)))} ms`;
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${Number((ms / 1000).toFixed(ms < 10_000 ? 2 : 1))} s`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} min`;
}

/** A string as it is, and anything else as JSON. */
export function textOf(value: unknown, indent?: number): string {
  return typeof value === "string" ? value : (JSON.stringify(value, null, indent) ?? "");
}

/** The start of a text, not cut inside a surrogate pair. */
export function head(text: string, chars: number): string {
  return text.length <= chars ? text : text.slice(0, chars).replace(/[\ud800-\udbff]$/, "");
}

/** Any value on one short line. */
export function line(value: unknown, chars = 120): string {
  const text = textOf(value);
  return head(text, chars).replace(/\s+/g, " ") + (text.length > chars ? "…" : "");
}

/** The end of a text, not cut inside a surrogate pair. */
export function tail(text: string, chars: number): string {
  return text.length <= chars ? text : `…${text.slice(-chars).replace(/^[\udc00-\udfff]/, "")}`;
}
