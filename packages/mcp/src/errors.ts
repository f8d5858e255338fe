/** The connection was lost during a request, so it is unknown whether the server acted on the request. */
export class ConnectionLost extends Error {}

/** The server no longer knows the session. It did not act on the request, so the request can be sent again. */
export class SessionExpired extends Error {}
