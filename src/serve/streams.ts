// Answers a client's call as a stream of messages.
import { Buffer } from "node:buffer";
import { asBacklotError, BacklotError } from "../base/errors.ts";
import { VERSION } from "../base/version.ts";
import { CALL_TYPE } from "../runner/remote/protocol.ts";
import { encode, type Reply } from "../wire/messages.ts";
import { type Answer, FOR_OPERATORS, Refusal } from "./answers.ts";
import type { Exchange } from "./exchange.ts";

/** What a renderer's process tells of a call in progress. */
export type Told = Pick<Reply, "event" | "value">;

export function checkVersion({ query }: Exchange): void {
  if (new URLSearchParams(query).get("version") === VERSION) return;
  throw new Refusal(400, "INVALID_ARGUMENT", `it is version ${VERSION}, and takes only clients of that version`);
}

/** A client's own options cannot lift a service's limits. Its stack is not the client's to see. */
export function forClient(thrown: unknown): BacklotError {
  const { code, message, stage, plugin } = asBacklotError(thrown);
  const reworded = message.replace(
    FOR_OPERATORS,
    (advice) => advice.includes("`root`") ? advice : " That is the service's.",
  );
  return Object.assign(new BacklotError(code, reworded), { stage, plugin });
}

export const tell = (exchange: Exchange, told: Told): void => exchange.stream(CALL_TYPE, encode({ id: 0, ...told }));

export function lastMessage(reply: Omit<Reply, "id">): Answer {
  const body = Buffer.concat(encode({ id: 0, ...reply }));
  return { status: 200, headers: { "content-type": CALL_TYPE }, body };
}

export async function streamCall(
  exchange: Exchange,
  signal: AbortSignal,
  work: (onEvent: (told: unknown) => void) => Promise<unknown>,
): Promise<Answer> {
  try {
    return lastMessage({ value: await work((told) => tell(exchange, told as Told)) });
  } catch (error) {
    exchange.left.throwIfAborted();
    if (!signal.aborted) return lastMessage({ error: forClient(error) });
    const late =
      `${signal.reason.message}, which is the service's deadline. Its operator sets that, on "backlot serve".`;
    return lastMessage({ error: new BacklotError(error instanceof SessionLoss ? error.code : "TIMEOUT", late) });
  }
}

/** The end of a live scene's process. Its client builds the scene again. */
export class SessionLoss extends BacklotError {
  constructor(message: string) {
    super("CONTEXT_LOST", message);
  }
}
