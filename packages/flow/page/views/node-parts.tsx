import { captionOf } from "../model/badges.js";
import { line } from "../model/format.js";
import { failsHere, statusOf, statusWord } from "../model/status.js";
import type { RunNode } from "../model/tree.js";
import { Icon } from "./icon.js";

/** The first few of a node's badges. The inspector has all of its meta. */
export function Badges({ node, most }: { node: RunNode; most: number }) {
  const { badges } = captionOf(node);
  return (
    <>
      {badges.slice(0, most).map(({ text, tone }, index) => (
        <span key={index} className={`badge ${tone}`} title={text}>
          {text}
        </span>
      ))}
      {badges.length > most && <span className="badge more">+{badges.length - most}</span>}
    </>
  );
}

/** The kind, the name, and any status but "ok". */
export function NodeName({ node }: { node: RunNode }) {
  const status = statusOf(node);
  const kind = node.data.handoffFrom === undefined ? node.kind : "handoff";
  return (
    <>
      <Icon name={kind} label={kind} />
      <span className="name">{line(node.name)}</span>
      {status !== "ok" && <Icon name={status} label={statusWord(node)} />}
    </>
  );
}

export function FoldButton({ node, folded, toggle }: { node: RunNode; folded: boolean; toggle(node: RunNode): void }) {
  if (node.children.length === 0) return null;
  return (
    <button
      type="button"
      className="fold"
      // The arrow keys fold the selected node.
      tabIndex={-1}
      aria-expanded={!folded}
      aria-label={`${folded ? "Unfold" : "Fold"} ${line(node.name)}`}
      onClick={() => toggle(node)}
    >
      <Icon name="chevron" />
    </button>
  );
}

/** What the caller sent into the run just before this call. */
export function Delivered({ node }: { node: RunNode }) {
  const { delivered } = captionOf(node);
  if (!delivered) return null;
  return (
    <span className="delivered" title={delivered}>
      <Icon name="sent" label="Sent during the run" />
      <span>{delivered}</span>
    </span>
  );
}

/** Summarises the nodes that are hidden inside a folded node. */
export function Hidden({ node }: { node: RunNode }) {
  const errors = node.total.errors - (failsHere(node) ? 1 : 0);
  return (
    <span className={`badge ${errors > 0 ? "bad" : "plain"}`}>
      {node.total.nodes - 1} inside{errors > 0 && `, ${errors} failed`}
    </span>
  );
}
