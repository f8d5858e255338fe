import { useChat } from "@ai-sdk/react";
import { lastAssistantMessageIsCompleteWithApprovalResponses, lastAssistantMessageIsCompleteWithToolCalls } from "ai";
import { createElement } from "react";
import { createRoot } from "react-dom/client";
import { runsPageTitle, thread } from "./thread.jsx";

function Page() {
  const chat = useChat({
    id: "t",
    resume: true,
    sendAutomaticallyWhen: (chat) =>
      lastAssistantMessageIsCompleteWithApprovalResponses(chat) || lastAssistantMessageIsCompleteWithToolCalls(chat),
    onToolCall: runsPageTitle(() => chat),
  });
  return thread(createElement, chat);
}

createRoot(document.getElementById("root")).render(<Page />);
