export { checkPlugin, type PluginRule } from "./testing/check-plugin.js";
export { chatInvocation, toolInvocation } from "./testing/invocations.js";
export { type ScriptedProvider, type ScriptedTurn, scriptedProvider } from "./testing/scripted-provider.js";
