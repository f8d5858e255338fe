import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { isIP } from "node:net";

export interface Access {
  host: string;
  token?: string;
  allowedHosts?: string[];
}

export interface Refusal {
  status: number;
  reason: string;
}

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1)$/i.test(host);
}

/** Why this request may not see the runs, or nothing if it may. */
export function refusalOf({ headers, url = "" }: IncomingMessage, access: Access): Refusal | undefined {
  const host = headers.host?.toLowerCase() ?? "";
  if (!isOwnName(host.replace(/:\d+$/, "").replace(/^\[(.*)\]$/, "$1"), access)) {
    return { status: 403, reason: 'Flow does not answer to this host name. Open its "url", or set "allowedHosts".' };
  }
  // Any site may open a socket to localhost, but the browser says which site it was.
  if (headers.origin !== undefined && headers.origin.replace(/^https?:\/\//, "") !== host) {
    return { status: 403, reason: "Flow does not answer to pages of another origin." };
  }
  if (access.token === undefined) return;
  const query = new URLSearchParams(url.split("?")[1]);
  const given = query.get("token") ?? headers.authorization?.replace(/^Bearer /i, "") ?? "";
  if (!timingSafeEqual(digest(given), digest(access.token))) {
    return { status: 401, reason: "Flow needs its token. Add ?token=... to the address." };
  }
}

/** A stranger's name that resolves to this machine would make their page same-origin. An address cannot be theirs. */
function isOwnName(name: string, { host, allowedHosts = [] }: Access): boolean {
  if (isLoopback(name) || [host, ...allowedHosts].some((own) => own.toLowerCase() === name)) return true;
  return !isLoopback(host) && isIP(name) !== 0;
}

const digest = (text: string) => createHash("sha256").update(text).digest();
