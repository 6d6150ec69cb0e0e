// Who may use a service. With a token, whoever has it; without, programs on this machine, and the service's own page.
import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { Refusal } from "./answers.ts";

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);
}

const digest = (text: string): Uint8Array => createHash("sha256").update(text).digest();

export function checkAccess({ headers }: IncomingMessage, token: string | undefined): void {
  if (token) {
    const given = headers.authorization?.match(/^Bearer +(.*)$/i)?.[1] ?? "";
    if (timingSafeEqual(digest(given), digest(token))) return;
    throw new Refusal(401, "UNAUTHORIZED", "give the service's token as `Authorization: Bearer TOKEN`", {
      "www-authenticate": "Bearer",
    });
  }
  const { host = "", origin } = headers;
  // A site can point its own name at this machine, and its pages would then be of the same origin.
  if (!isLoopback(host.replace(/:\d+$/, ""))) {
    throw new Refusal(403, "FORBIDDEN", "a service with no token answers only to localhost and its addresses");
  }
  if (origin !== undefined && origin !== `http://${host}`) {
    throw new Refusal(403, "FORBIDDEN", "a page on another site cannot use this service");
  }
}
