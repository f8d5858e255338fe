import { chatOnion } from "../onion/chat.js";
import { toolOnion } from "../onion/tool.js";
import type { Assembly } from "../run/run.js";
import type { ThenaPlugin } from "./plugin.js";

/** Composes the onions, once for the app. Runs that record `data.layers` have their own, so that others pay nothing. */
export function assemble(plugins: readonly ThenaPlugin[]): Assembly {
  const onions = (withLayers: boolean) => ({
    chat: chatOnion(plugins, withLayers),
    tool: toolOnion(plugins, withLayers),
  });
  const plain = onions(false);
  const timed = onions(true);
  return {
    observers: plugins.filter((plugin) => plugin.onEvent),
    wrappers: plugins.filter((plugin) => plugin.run),
    wantsLayers: plugins.some((plugin) => plugin.layers),
    onions: (withLayers) => (withLayers ? timed : plain),
  };
}
