import { type ReactNode, useRef, useSyncExternalStore } from "react";
import { Icon } from "./icon.js";

const wide = matchMedia("(min-width: 800px)");

function onResize(listener: () => void) {
  wide.addEventListener("change", listener);
  return () => wide.removeEventListener("change", listener);
}

/**
 * A column on a wide screen, and a modal dialog on a narrow one. A popover would not do: the tap that closes one also
 * presses the button under it.
 */
export function Drawer({ label, children }: { label: string; children(close: () => void): ReactNode }) {
  const isWide = useSyncExternalStore(onResize, () => wide.matches);
  const dialog = useRef<HTMLDialogElement>(null);
  const close = () => dialog.current?.close();
  if (isWide) return children(close);
  return (
    <>
      <button type="button" className="quiet menu" aria-label={label} onClick={() => dialog.current?.showModal()}>
        <Icon name="menu" />
      </button>
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: This is a click on the backdrop. Escape closes a dialog by itself. */}
      <dialog
        ref={dialog}
        className="drawer"
        aria-label={label}
        onClick={(event) => event.target === dialog.current && close()}
      >
        {children(close)}
      </dialog>
    </>
  );
}
