#!/bin/sh
# The image's health check. Only the service has a port to ask: a worker or a job is healthy for as long as it runs.
set -eu

[ -e /tmp/backlot-address ] || exit 0
read -r host port </tmp/backlot-address
exec node -e '
  const [host, port] = process.argv.slice(1);
  const fail = (reason) => {
    console.error(`GET /health on ${host}, port ${port}: ${reason}`);
    process.exit(1);
  };
  http.get({ host, port, path: "/health", signal: AbortSignal.timeout(5000) }, (response) => {
    if (response.statusCode !== 200) fail(`status ${response.statusCode}`);
    response.pipe(process.stdout);
  }).on("error", (error) => fail(error.message));
' "$host" "$port"
