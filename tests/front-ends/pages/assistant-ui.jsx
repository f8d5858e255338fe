import { ThenaProvider } from "guide:ThenaProvider";
import {
  ActionBarPrimitive,
  AuiConfig,
  ComposerPrimitive,
  MessagePrimitive,
  ThreadPrimitive,
  Tools,
  useAuiState,
} from "@assistant-ui/react";
import { createRoot } from "react-dom/client";
import { pageTitle } from "./thread.jsx";

const toolkit = {
  page_title: { type: "frontend", parameters: { type: "object" }, execute: async () => pageTitle() },
};
const config = AuiConfig({ tools: Tools({ toolkit }) });

const Call = ({ approval, respondToApproval, result }) =>
  approval && approval.approved === undefined && !approval.resolution ? (
    <button type="button" onClick={() => respondToApproval({ approved: true })}>
      Approve
    </button>
  ) : (
    <p>{typeof result === "string" && result}</p>
  );

const Message = ({ children }) => (
  <MessagePrimitive.Root>
    <MessagePrimitive.Parts components={{ tools: { Fallback: Call } }} />
    {children}
  </MessagePrimitive.Root>
);

function messageOf({ message: { role, composer } }) {
  if (composer.isEditing) {
    return (
      <ComposerPrimitive.Root>
        <ComposerPrimitive.Input aria-label="New text" />
      </ComposerPrimitive.Root>
    );
  }
  return (
    <Message>
      {role === "user" ? (
        <ActionBarPrimitive.Edit>Edit</ActionBarPrimitive.Edit>
      ) : (
        <ActionBarPrimitive.Reload>Regenerate</ActionBarPrimitive.Reload>
      )}
    </Message>
  );
}

const Busy = () => <span data-busy={useAuiState(({ thread }) => thread.isRunning)} />;

createRoot(document.getElementById("root")).render(
  <ThenaProvider id="t" config={config}>
    <Busy />
    <ThreadPrimitive.Root>
      <ThreadPrimitive.Messages>{messageOf}</ThreadPrimitive.Messages>
      <ComposerPrimitive.Root>
        <ComposerPrimitive.Input />
        <ComposerPrimitive.Cancel>Stop</ComposerPrimitive.Cancel>
      </ComposerPrimitive.Root>
    </ThreadPrimitive.Root>
  </ThenaProvider>,
);
