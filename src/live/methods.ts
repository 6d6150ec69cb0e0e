// The calls of a live session, for a pipe or for a client in this process.
import { withRemote } from "../base/system.ts";
import type { Methods } from "../wire/callee.ts";
import type { Tell } from "../wire/messages.ts";
import type { Drawing, Opening } from "./protocol.ts";
import type { Session as LocalSession } from "./session.ts";

type Plain = "add" | "remove" | "change" | "picture" | "pick" | "save";
type Session = Pick<LocalSession, "draw" | "device" | "warn" | typeof Symbol.asyncDispose> & Record<Plain, Call>;
type Call = (request: never) => unknown;

async function openSession(opening: Opening, warn: (message: string) => void): Promise<Session> {
  const { remote } = withRemote({ remote: opening.remote });
  if (!remote) return await (await import("./session.ts")).Session.open(opening, warn);
  return await (await import("./remote_session.ts")).RemoteSession.open(remote, opening, warn);
}

export function liveMethods(): Methods {
  let session: Session;
  const warning = (tell: Tell) => (message: string): void => tell("onWarning", message);
  const telling = (tell: Tell): Session => Object.assign(session, { warn: warning(tell) });
  const plain = (name: Plain): Methods[string] => (request, _, tell) => telling(tell)[name](request as never);
  return {
    async open(opening: Opening, _, tell) {
      session = await openSession(opening, warning(tell));
      return session.device;
    },
    draw: (drawing: Drawing, signal, tell) => telling(tell).draw(drawing, signal, (view) => tell("onView", view)),
    close: () => session?.[Symbol.asyncDispose](),
    ...Object.fromEntries(
      (["add", "remove", "change", "picture", "pick", "save"] as const).map((name) => [name, plain(name)]),
    ),
  };
}
