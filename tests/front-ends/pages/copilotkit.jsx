import { Copilot } from "guide:Copilot";
import { useAgent, useAgentContext, useFrontendTool, useRenderTool } from "@copilotkit/react-core/v2";
import { createRoot } from "react-dom/client";
import { z } from "zod";
import { pageTitle } from "./thread.jsx";

function Orders() {
  const parameters = z.object({});
  useAgentContext({ description: "The open order", value: "A-17" });
  useFrontendTool({ name: "page_title", description: "Reads it.", parameters, handler: async () => pageTitle() });
  useRenderTool({ name: "refund", parameters, render: ({ result }) => <p>{result}</p> });
  return <span data-busy={useAgent().agent.isRunning} />;
}

createRoot(document.getElementById("root")).render(
  <Copilot threadId="t">
    <Orders />
  </Copilot>,
);
