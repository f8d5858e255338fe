export { type Flow, type FlowOptions, thenaFlow } from "./flow.js";
