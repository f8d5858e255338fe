export type { Kind } from "./detect/detector.js";
export { type Privacy, type PrivacyOptions, privacy } from "./privacy.js";
