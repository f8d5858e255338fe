export { checkStore } from "./check/check-store.js";
