// The one view of React's and Vue's pages, which differ only in their `h`.
import { isToolUIPart } from "ai";

export const pageTitle = () => {
  globalThis.toolRuns = (globalThis.toolRuns ?? 0) + 1;
  return document.title;
};

/** An `onToolCall` for the chat that `chatOf` returns. */
export const runsPageTitle =
  (chatOf) =>
  ({ toolCall: { toolName, toolCallId } }) => {
    if (toolName === "page_title") chatOf().addToolOutput({ tool: toolName, toolCallId, output: pageTitle() });
  };

export function thread(h, { messages, status, sendMessage, regenerate, addToolApprovalResponse, stop }) {
  const button = (label, onClick) => h("button", { type: "button", onClick }, label);
  const partOf = (part) => {
    if (part.type === "file") return h("img", { src: part.url, alt: "A file" });
    if (part.state === "approval-requested")
      return button("Approve", () => addToolApprovalResponse({ id: part.approval.id, approved: true }));
    return h("p", null, isToolUIPart(part) ? part.output : part.text);
  };
  const actionOf = ({ id, role }) =>
    role === "user"
      ? button("Edit", () => sendMessage({ messageId: id, text: prompt("Edit") }))
      : button("Regenerate", () => regenerate({ messageId: id }));
  const onKeydown = ({ key, target }) => {
    if (key !== "Enter") return;
    sendMessage({ text: target.value });
    target.value = "";
  };
  return h(
    "main",
    { "data-busy": String(status === "submitted" || status === "streaming") },
    ...messages.map((message) => h("div", null, ...message.parts.map(partOf), actionOf(message))),
    h("input", { ref: (input) => input && Object.assign(input, { onkeydown: onKeydown }) }),
    button("Stop", () => stop()),
  );
}
