import { type RefObject, useRef, useState } from "react";
import { removeFromDraft, setDraft, useDrafts } from "./drafts.js";
import { FILE_TYPES, problemWith } from "./files.js";
import { Icon } from "./icon.js";
import { TextBox } from "./text-box.js";
import { type Thread, waitsForStaff } from "./use-thread.js";

interface Props {
  thread: Thread;
  box: RefObject<HTMLTextAreaElement | null>;
  /** Called when the customer has used one of the buttons. */
  onAct(): void;
}

/** On a phone, focusing a text box would cover the conversation with the keyboard. */
export const hasKeyboard = !matchMedia("(pointer: coarse)").matches;

export function Composer({ thread, box, onAct }: Props) {
  const { id, connection, problem, isRunning } = thread;
  const draft = useDrafts()[id] ?? "";
  const [files, setFiles] = useState<File[]>([]);
  const picker = useRef<HTMLInputElement>(null);
  // A message in mid-turn is text alone, so one with files waits for the reply to end.
  const canSend = thread.canSend && (files.length ? !isRunning : draft.trim() !== "");

  /** The text and the files stay here until the server has them, so no failure can lose them. */
  async function submit() {
    if (!canSend) return;
    onAct();
    if (!(await thread.say(draft.trim(), files))) return;
    removeFromDraft(id, draft);
    detach(files);
  }

  function attach(input: HTMLInputElement) {
    const all = [...files, ...Array.from(input.files ?? [])];
    const refusal = problemWith(all);
    thread.setProblem(refusal ?? "");
    if (!refusal) setFiles(all);
    // Otherwise picking the same file again would be no change.
    input.value = "";
  }

  function detach(unwanted: File[]) {
    setFiles((all) => all.filter((file) => !unwanted.includes(file)));
    onAct();
  }

  return (
    <>
      <p role="status" className={problem || connection === "lost" || connection === "ended" ? "error" : undefined}>
        {statusOf(thread)}
      </p>
      <div className="chosen">
        {connection === "ended" && (
          <button type="button" onClick={() => location.reload()}>
            Start again
          </button>
        )}
        {files.map((file, index) => (
          <button key={index} type="button" aria-label={`Remove ${file.name}`} onClick={() => detach([file])}>
            <span>{file.name}</span> <Icon name="cross" />
          </button>
        ))}
      </div>
      <div className="composer">
        <input
          ref={picker}
          type="file"
          hidden
          multiple
          accept={FILE_TYPES.join()}
          onChange={(event) => attach(event.target)}
        />
        <button
          type="button"
          className="quiet"
          aria-label="Attach a photo or PDF"
          onClick={() => picker.current?.click()}
        >
          <Icon name="clip" />
        </button>
        <TextBox
          ref={box}
          aria-label="Message"
          placeholder={isRunning ? "Add more…" : "Ask about an order…"}
          autoFocus={hasKeyboard}
          value={draft}
          onText={(text) => setDraft(id, text)}
          onEnter={submit}
        />
        {(isRunning || thread.isOpen) && (
          <button type="button" aria-label="Stop" title="Stop" onClick={() => thread.stop().then(onAct)}>
            <Icon name="stop" />
          </button>
        )}
        <button type="button" className="primary" aria-label="Send" disabled={!canSend} onClick={submit}>
          <Icon name="send" />
        </button>
      </div>
    </>
  );
}

function statusOf({ connection, problem, isRunning, questions, messages }: Thread): string {
  if (connection === "ended") return "Your session has ended. Allow cookies for this site, and start again.";
  if (connection === "lost") return "The connection was lost. Reconnecting…";
  if (problem) return problem;
  if (questions.some(({ canAnswer }) => canAnswer)) return "A new message withdraws the open request.";
  if (waitsForStaff(messages)) return "Your refund still waits for our staff. Writing to us does not withdraw it.";
  return isRunning ? "Replying…" : "";
}
