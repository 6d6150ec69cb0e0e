// The HTTP front: its routes, its start and its end.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { BacklotError, checkArgument } from "../base/errors.ts";
import { systemReason } from "../base/files.ts";
import { quote } from "../base/names.ts";
import { TOKEN_VARIABLE } from "../base/system.ts";
import { settlesWithin } from "../base/waiting.ts";
import type { Device } from "../gpu/devices.ts";
import { type Answer, failure, jsonAnswer, Refusal, textAnswer } from "./answers.ts";
import { DRAIN_MS, Exchange } from "./exchange.ts";
import { checkAccess, isLoopback } from "./guard.ts";
import { Metrics } from "./metrics.ts";
import { openApi } from "./openapi.ts";
import { PAGE_FILES } from "./page_files.ts";
import { DEFAULTS, type ServiceSettings } from "./settings.ts";
import { Work } from "./work.ts";

/** Disposing of it takes no more requests, and waits for those in hand. */
export interface Service extends AsyncDisposable {
  url: string;
  devices: Device[];
}

interface Route {
  method: "GET" | "POST";
  /** Whether it holds nothing that the token guards. */
  open?: boolean;
  answer(exchange: Exchange): Answer | Promise<Answer>;
}

/** A query may hold many cameras. */
const MOST_HEADER_BYTES = 2 ** 17;
const LOGGED = ["/render", "/info", "/call"];

function routesOf(work: Work, metrics: Metrics, description: object): Map<string, Route> {
  const page = Object.entries(PAGE_FILES).map(([path, [text, type]]): [string, Route] => [
    path,
    { method: "GET", open: true, answer: () => textAnswer(text, type) },
  ]);
  const routes = Object.entries<Route>({
    "/render": { method: "POST", answer: (exchange) => work.answer("render", exchange) },
    "/info": { method: "POST", answer: (exchange) => work.answer("info", exchange) },
    "/forms": { method: "POST", answer: (exchange) => work.forms(exchange) },
    "/uploads": { method: "POST", answer: (exchange) => work.hold(exchange) },
    "/uploads/forget": { method: "POST", answer: (exchange) => work.forget(exchange) },
    "/progress": { method: "GET", answer: (exchange) => work.progress(exchange) },
    "/call": { method: "POST", answer: (exchange) => work.call(exchange) },
    "/sessions": { method: "POST", answer: (exchange) => work.session(exchange) },
    "/health": { method: "GET", open: true, answer: () => jsonAnswer({ status: "ok", ...work.load }) },
    "/metrics": { method: "GET", answer: () => textAnswer(metrics.text(work.load), "text/plain; version=0.0.4") },
    "/openapi.json": { method: "GET", answer: () => jsonAnswer(description) },
  });
  return new Map([...routes, ...page]);
}

async function answer(exchange: Exchange, route: Route | undefined, token: string | undefined): Promise<Answer> {
  const { request } = exchange;
  if (!route?.open) checkAccess(request, token);
  if (!route) throw new Refusal(404, "NO_SUCH_ROUTE", "there is nothing here. /openapi.json lists what there is.");
  if (request.method!.replace("HEAD", "GET") !== route.method) {
    throw new Refusal(405, "WRONG_METHOD", `it takes ${route.method}`, { allow: route.method });
  }
  return await route.answer(exchange);
}

export async function startService(settings: ServiceSettings = {}): Promise<Service> {
  const { host = DEFAULTS.host, port = DEFAULTS.port, token, log } = settings;
  checkArgument(
    token || isLoopback(host),
    `${quote(host)} can be reached from elsewhere, so it needs a token in ${TOKEN_VARIABLE}`,
  );
  const metrics = new Metrics();
  await using stack = new AsyncDisposableStack();
  const work = stack.use(await Work.create(settings, metrics));
  const opened = await work.open();
  const routes = routesOf(work, metrics, openApi(work.catalog, opened[0], { ...settings, deadline: work.deadline }));

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const began = performance.now();
    const exchange = new Exchange(request, response);
    const { path } = exchange;
    const given = await answer(exchange, routes.get(path), token).catch(failure);
    const seconds = (performance.now() - began) / 1000;
    metrics.count(routes.has(path) ? path : "other", given.status, seconds);
    if (LOGGED.includes(path) && !exchange.query.includes("session=")) {
      log?.(`${path} ${given.status} in ${seconds.toFixed(2)} s${given.status >= 500 ? `: ${given.problem}` : ""}`);
    }
    const closing = server.listening ? undefined : { connection: "close" };
    await exchange.send({ ...given, headers: { ...given.headers, ...closing } });
  }

  // Deno's own server does not notice a client that leaves once its body has been read. Each request has a deadline.
  const server = createServer({ maxHeaderSize: MOST_HEADER_BYTES, requestTimeout: 0 }, handle);
  server.on("checkContinue", handle);
  await once(server.listen(port, host), "listening").catch((error) => {
    throw new BacklotError("OUTPUT_FAILED", `cannot listen on ${quote(host)}, port ${port}: ${systemReason(error)}`);
  });
  // A client that never takes its answer must not keep the service from ending.
  stack.defer(async () => {
    work.endSessions();
    await settlesWithin(once(server.close(), "close"), 1000 * work.deadline + 2 * DRAIN_MS);
  });
  const kept = stack.move();
  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    devices: opened.map(({ device }) => device),
    [Symbol.asyncDispose]: () => kept.disposeAsync(),
  };
}
