interface Follower {
  abort(reason: unknown): void;
}

const followers = new WeakMap<AbortSignal, Set<Follower>>();

function abortFollowers(this: AbortSignal): void {
  for (const follower of followers.get(this) ?? []) follower.abort(this.reason);
}

/**
 * Aborts `follower` with `signal`, until the function returned is called. All followers share one listener: Node warns
 * past ten, and adds each in time linear in their number.
 */
export function follow(signal: AbortSignal, follower: Follower): () => void {
  const all = followers.get(signal) ?? new Set();
  followers.set(signal, all.add(follower));
  signal.addEventListener("abort", abortFollowers);
  return () => {
    if (all.delete(follower) && all.size === 0) signal.removeEventListener("abort", abortFollowers);
  };
}
