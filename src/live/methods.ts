// The calls of a live session, for a pipe or for a client in this process.
import type { Methods } from "../wire/callee.ts";
import type { Tell } from "../wire/messages.ts";
import type { Drawing, Opening } from "./protocol.ts";
import type { Session } from "./session.ts";

type Plain = "add" | "remove" | "change" | "picture" | "pick" | "save";

export function liveMethods(): Methods {
  let session: Session;
  const warning = (tell: Tell) => (message: string): void => tell("onWarning", message);
  const telling = (tell: Tell): Session => Object.assign(session, { warn: warning(tell) });
  const plain = (name: Plain): Methods[string] => (request, _, tell) => telling(tell)[name](request as never);
  return {
    async open(opening: Opening, _, tell) {
      session = await (await import("./session.ts")).Session.open(opening, warning(tell));
      return session.device;
    },
    draw: (drawing: Drawing, signal, tell) => telling(tell).draw(drawing, signal, (view) => tell("onView", view)),
    close: () => session?.[Symbol.asyncDispose](),
    ...Object.fromEntries(
      (["add", "remove", "change", "picture", "pick", "save"] as const).map((name) => [name, plain(name)]),
    ),
  };
}
