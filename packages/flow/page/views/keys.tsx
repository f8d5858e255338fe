import { useEffect } from "react";

/** Runs the action of a key pressed anywhere but in a text field. Keys are named as in `KeyboardEvent.key`. */
export function useKeys(actions: Record<string, () => void>): void {
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent) => {
      const action = actions[event.key];
      const target = event.target as Element;
      // AltGr, which types "[" on many keyboards, also sets Ctrl and Alt.
      const modified = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
      if (!action || modified || target.matches("input, select")) return;
      // Inside the inspector or a table, leave the arrow keys to scroll it.
      if (event.key.startsWith("Arrow") && target.closest(".inspector, .plugins, .thread")) return;
      // The browser closes a popover on Escape.
      if (event.key !== "Escape") event.preventDefault();
      action();
    };
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  });
}

const HELP: [keys: string[], action: string][] = [
  [["↓", "↑", "j", "k"], "Next or previous node"],
  [["→", "←"], "Unfold or fold"],
  [["e"], "Next error"],
  [["d"], "Next difference"],
  [["i", "Esc"], "To the inspector, and back"],
  [["n", "p"], "Next or previous run"],
  [["1", "2", "3", "4", "5"], "Switch the view"],
  [["/"], "Search the runs"],
  [["t"], "Light or dark"],
  [["?"], "This list"],
];

export function KeyHelp() {
  useKeys({ "?": () => document.getElementById("keys")?.togglePopover() });
  return (
    <section id="keys" popover="auto" aria-label="Keyboard shortcuts">
      <h2>Keyboard</h2>
      <dl>
        {HELP.map(([keys, action]) => (
          <div key={action}>
            <dt>{action}</dt>
            <dd>
              {keys.map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
