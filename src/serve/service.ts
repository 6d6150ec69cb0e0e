// The HTTP front: its routes, its start and its end.
import { BacklotError, checkArgument } from "../base/errors.ts";
import { systemReason } from "../base/files.ts";
import { quote } from "../base/names.ts";
import { settlesWithin } from "../base/waiting.ts";
import type { Device } from "../gpu/devices.ts";
import { failure, Refusal } from "./answers.ts";
import { checkAccess, isLoopback } from "./guard.ts";
import { Metrics } from "./metrics.ts";
import { openApi } from "./openapi.ts";
import page from "./page/index.html" with { type: "text" };
import style from "./page/page.css" with { type: "text" };
import script from "./page/page.js" with { type: "text" };
import { DEFAULTS, type ServiceSettings, TOKEN_VARIABLE } from "./settings.ts";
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
  answer(request: Request): Response | Promise<Response>;
}

const HEADERS = {
  "x-content-type-options": "nosniff",
  "cache-control": "no-store",
  "content-security-policy": "default-src 'self'; img-src blob: data:; media-src blob:; frame-ancestors 'none'",
};
/** How long the rest of a refused upload is taken, since many clients read no answer until they have sent it all. */
const DRAIN_MS = 2000;

const text = (body: string, type: string): Response =>
  new Response(body, { headers: { "content-type": `${type}; charset=utf-8` } });

function routesOf(work: Work, metrics: Metrics, description: object): Map<string, Route> {
  const file = (body: string, type: string): Route => ({ method: "GET", open: true, answer: () => text(body, type) });
  return new Map(Object.entries<Route>({
    "/render": { method: "POST", answer: (request) => work.render(request) },
    "/info": { method: "POST", answer: (request) => work.info(request) },
    "/health": { method: "GET", open: true, answer: () => Response.json({ status: "ok", ...work.load }) },
    "/metrics": { method: "GET", answer: () => text(metrics.text(work.load), "text/plain; version=0.0.4") },
    "/openapi.json": { method: "GET", answer: () => Response.json(description) },
    "/": file(page, "text/html"),
    "/page.css": file(style, "text/css"),
    "/page.js": file(script, "text/javascript"),
  }));
}

async function answer(request: Request, route: Route | undefined, token: string | undefined): Promise<Response> {
  if (!route?.open) checkAccess(request, token);
  if (!route) throw new Refusal(404, "NO_SUCH_ROUTE", "there is nothing here. /openapi.json lists what there is.");
  if (request.method.replace("HEAD", "GET") !== route.method) {
    throw new Refusal(405, "WRONG_METHOD", `it takes ${route.method}`, { allow: route.method });
  }
  try {
    return await route.answer(request);
  } finally {
    const unread = request.body && !request.bodyUsed && !request.headers.has("expect");
    if (unread) {
      await request.body.pipeTo(new WritableStream(), { signal: AbortSignal.timeout(DRAIN_MS) }).catch(() => {});
    }
  }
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
  const routes = routesOf(work, metrics, openApi(work.catalog.options, opened[0].formats, settings));

  async function handle(request: Request): Promise<Response> {
    const [began, path] = [performance.now(), URL.parse(request.url)?.pathname ?? ""];
    const response = await answer(request, routes.get(path), token).catch(failure);
    for (const [name, value] of Object.entries(HEADERS)) response.headers.set(name, value);
    const seconds = (performance.now() - began) / 1000;
    metrics.count(routes.has(path) ? path : "other", response.status, seconds);
    if (routes.get(path)?.method === "POST") {
      const why = response.status >= 500 ? `: ${(await response.clone().json()).error.message}` : "";
      log?.(`${path} ${response.status} in ${seconds.toFixed(2)} s${why}`);
    }
    return response;
  }

  let server: Deno.HttpServer<Deno.NetAddr>;
  try {
    server = Deno.serve({ hostname: host, port, onListen() {} }, handle);
  } catch (error) {
    throw new BacklotError("OUTPUT_FAILED", `cannot listen on ${quote(host)}, port ${port}: ${systemReason(error)}`);
  }
  // A client that never takes its answer must not keep the service from ending.
  stack.defer(async () => void await settlesWithin(server.shutdown(), 1000 * work.deadline + 2 * DRAIN_MS));
  const kept = stack.move();
  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${server.addr.port}`,
    devices: opened.map(({ device }) => device),
    [Symbol.asyncDispose]: () => kept.disposeAsync(),
  };
}
