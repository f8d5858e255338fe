import { chatWithTool } from "guide:chatWithTool";
import { useChat } from "@ai-sdk/react";
import { createElement } from "react";
import { createRoot } from "react-dom/client";
import { thread } from "./thread.jsx";

const chat = chatWithTool("t");
const Page = () => thread(createElement, useChat({ chat }));
createRoot(document.getElementById("root")).render(<Page />);
