import "./no-eval.js";
import { createRoot } from "react-dom/client";
import { SWRConfig, type SWRConfiguration } from "swr";
import { BackOffice } from "./back-office.js";
import { Desk } from "./desk.js";

const POLLING: SWRConfiguration = {
  dedupingInterval: 0,
  // By default SWR waits twice as long after each failure, so a page would stay stale long after an outage.
  onErrorRetry: (_error, _key, _config, retry, options) => setTimeout(retry, 1000, options),
};

createRoot(document.getElementById("root") as HTMLElement).render(
  <SWRConfig value={POLLING}>{location.pathname === "/staff" ? <BackOffice /> : <Desk />}</SWRConfig>,
);
