import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { onTestFinished } from "vitest";

/** An address in front of a server, as a managed database has. Its `port` says where new connections go. */
export async function startProxy(port: number) {
  const sockets: Socket[] = [];
  const server = createServer({ allowHalfOpen: true }, (near) => {
    const far = connect(proxy.port, "127.0.0.1");
    for (const socket of [near, far]) sockets.push(socket.on("error", () => {}));
    near.pipe(far).pipe(near);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const proxy = {
    port,
    address: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** The open connections stay open, and carry nothing more. */
    silence() {
      for (const socket of sockets) socket.unpipe();
    },
    /** The open connections still carry requests, but no replies. */
    dropReplies() {
      for (const [at, socket] of sockets.entries()) if (at % 2) socket.unpipe();
    },
    cut() {
      for (const socket of sockets) socket.destroy();
    },
  };
  onTestFinished(() => {
    proxy.cut();
    server.close();
  });
  return proxy;
}
