export { type SkillsOptions, skills } from "./skills.js";
