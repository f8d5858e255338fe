import { Chat, useChat } from "@ai-sdk/react";
import { answered, follow, stop, transport } from "@thenajs/chat/client";
import { createElement } from "react";
import { createRoot } from "react-dom/client";
import { runsPageTitle, thread } from "./thread.jsx";

const api = new URLSearchParams(location.search).get("api");
const options = api ? { api, credentials: "include" } : {};
const chat = new Chat({
  id: "t",
  transport: transport(options),
  sendAutomaticallyWhen: answered,
  onToolCall: runsPageTitle(() => chat),
});
follow(chat, { ...options, everyMs: 200 });

const Page = () => thread(createElement, { ...useChat({ chat }), stop: () => stop("t", options) });
createRoot(document.getElementById("root")).render(<Page />);
