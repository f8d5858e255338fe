import { randomUUID } from "node:crypto";
import { ClientCredentialsProvider } from "@modelcontextprotocol/client";
import { createMcpHandler, OAuthError, OAuthErrorCode, requireBearerAuth } from "@modelcontextprotocol/server";
import { expect, test } from "vitest";
import { connect, serve } from "./harness.js";
import { newerServer } from "./newer-server.mjs";

/** An authorization server, and an MCP server that takes only its tokens. */
async function behindOAuth() {
  const tokens = new Set<string>();
  const authority = await serve((request) => {
    if (request.url !== `${issuer}/token`) {
      const endpoints = { authorization_endpoint: `${issuer}/authorize`, token_endpoint: `${issuer}/token` };
      return Response.json({ issuer, ...endpoints, response_types_supported: ["code"] });
    }
    if (request.headers.get("authorization") !== `Basic ${btoa("app:hunter2")}`) {
      return Response.json({ error: "invalid_client" }, { status: 401 });
    }
    const token = randomUUID();
    tokens.add(token);
    return Response.json({ access_token: token, token_type: "Bearer" });
  });
  const issuer = new URL(authority.url).origin;

  const handler = createMcpHandler(() => newerServer());
  const verifier = {
    async verifyAccessToken(token) {
      if (!tokens.has(token)) throw new OAuthError(OAuthErrorCode.InvalidToken, "Unknown token.");
      return { token, clientId: "app", scopes: ["greet"], expiresAt: Date.now() / 1000 + 3600 };
    },
  };
  const { url } = await serve(async (request) => {
    const resourceMetadataUrl = new URL("/.well-known/oauth-protected-resource/mcp", url).href;
    if (request.url === resourceMetadataUrl) return Response.json({ resource: url, authorization_servers: [issuer] });
    const auth = await requireBearerAuth({ verifier, resourceMetadataUrl, requiredScopes: ["greet"] })(request);
    return auth instanceof Response ? auth : handler.fetch(request);
  });
  const signIn = (clientSecret) =>
    new ClientCredentialsProvider({ clientId: "app", clientSecret, expectedIssuer: issuer });
  return { url, tokens, signIn };
}

test("a provider gets a token, and another when that is revoked", async () => {
  const { url, tokens, signIn } = await behindOAuth();
  const { call } = await connect({ url, authProvider: signIn("hunter2") });
  expect((await call("greet")).content).toBe("Hello.");
  tokens.clear();
  expect((await call("greet")).content).toBe("Hello.");
  expect(tokens.size).toBe(1);
});

test("a token of the app's own is enough", async () => {
  const { url, tokens } = await behindOAuth();
  tokens.add("mine");
  const { call } = await connect({ url, authProvider: { token: async () => "mine" } });
  expect((await call("greet")).content).toBe("Hello.");
});

test("without a sign-in that works, use() says what is missing", async () => {
  const { url, signIn } = await behindOAuth();
  await expect(connect({ url })).rejects.toThrow('It uses OAuth, with the scope "greet". Give an "authProvider"');
  await expect(connect({ url, authProvider: signIn("wrong") })).rejects.toThrow("invalid_client");
  await expect(connect({ url, authProvider: { token: async () => "old" } })).rejects.toThrow("needs a sign-in");
});
