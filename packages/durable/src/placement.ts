/** The first-party interceptors. One of them outside a journal would act again on each call that is replayed. */
export const INNER_PLUGINS = ["otel", "guard", "fallback", "contextWindow", "cache", "retry", "rateLimit", "timeout"];

/** The paths that lie above this one, outermost first. */
export function ancestorsOf(path: string): string[] {
  return Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index));
}
