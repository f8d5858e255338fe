/** The server went away while it had a request, so nobody knows whether it acted on it. */
export class ConnectionLost extends Error {}

/** The server no longer knows the session. It did not act on the request. */
export class SessionExpired extends Error {}
