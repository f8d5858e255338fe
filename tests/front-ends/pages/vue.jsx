import { useChat } from "@ai-sdk/vue";
import { answered, follow, stop, transport } from "@thenajs/chat/client";
import { createApp, h, onUnmounted } from "vue";
import { runsPageTitle, thread } from "./thread.jsx";

createApp({
  setup() {
    const chat = useChat({
      id: "t",
      transport: transport(),
      sendAutomaticallyWhen: answered,
      onToolCall: runsPageTitle(() => chat),
    });
    onUnmounted(follow(chat, { everyMs: 200 }));
    return () =>
      thread(h, { ...chat, messages: chat.messages.value, status: chat.status.value, stop: () => stop("t") });
  },
}).mount("#root");
