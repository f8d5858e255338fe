import { mergeConfig } from "vitest/config";
import suite from "../../vitest.config.js";
import packaging from "../packaging/vitest.config.js";

export default mergeConfig(suite, packaging);
