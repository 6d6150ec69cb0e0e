import { unescape } from "node:querystring";
import { checkArgument } from "../base/errors.ts";

export const URL_VARIABLE = "BACKLOT_REDIS_URL";
export const DEFAULT_URL = "redis://127.0.0.1:6379";

/** Drops the name and password from any Redis URL in some text, such as a mistyped argument. */
export function withoutCredentials(text: string): string {
  return text.replace(/(rediss?:\/\/).*@/gis, "$1");
}

/** Where Redis is. Printing one, as text or as JSON, never shows the password. */
export class RedisAddress {
  readonly #text: string;
  readonly #url: URL;

  constructor(text: string) {
    const url = URL.parse(text);
    checkArgument(
      url?.hostname && /^rediss?:$/.test(url.protocol) && /^(\/\d*)?$/.test(url.pathname + url.search + url.hash),
      "the Redis URL must be redis[s]://[USER][:PASSWORD@]HOST[:PORT][/DATABASE], with the password percent-encoded",
    );
    this.#text = text;
    this.#url = url;
  }

  /** What the Redis client needs. */
  options(): { host: string; port: number; db: number; username?: string; password?: string; tls?: object } {
    const { protocol, hostname, port, pathname, username, password } = this.#url;
    return {
      host: hostname.replace(/^\[|\]$/g, ""),
      port: Number(port || 6379),
      db: Number(pathname.slice(1)),
      username: unescape(username) || undefined,
      password: unescape(password) || undefined,
      tls: protocol === "rediss:" ? {} : undefined,
    };
  }

  /** For what Redis or its client says, which may repeat a command's arguments. */
  hide(message: string): string {
    // Redis cuts the arguments short, and part of a password would not be recognised.
    const words = message.replace(/, with args beginning with:.*| script: \w{40}.*/s, "");
    return this.#passwords().reduce((text, password) => text.replaceAll(password, "***"), words).replace(/\s+/g, " ");
  }

  /** Keeps the password from child processes, under whatever name it came, and from the client's debug log. */
  clearEnvironment(): void {
    const passwords = this.#passwords();
    for (const [name, value] of Object.entries(Deno.env.toObject())) {
      const secret = passwords.length > 0 && (value.includes(this.#text) || passwords.includes(value));
      if (secret || name === URL_VARIABLE || name === "DEBUG") Deno.env.delete(name);
    }
  }

  toString(): string {
    return this.#url.host;
  }

  #passwords(): string[] {
    return [this.#url.password, unescape(this.#url.password)].filter(Boolean);
  }
}
