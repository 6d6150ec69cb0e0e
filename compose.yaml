# The render service, and a farm of Redis and two workers. docs/install.md shows how to use it, and what has been run.
name: backlot

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

x-backlot: &backlot
  <<: *confined
  build: .
  # Reaps the children of a renderer that was killed.
  init: true
  # The owner of the shared folder.
  user: "${BACKLOT_USER:-1000:1000}"
  tmpfs: ["/tmp:mode=1777,size=2g"]

services:
  # It reads strangers' uploads, so it has neither the shared folder nor the farm's network.
  service:
    <<: *backlot
    environment:
      BACKLOT_TOKEN: "${BACKLOT_TOKEN:?set it to a secret, which requests must send}"
    ports: ["127.0.0.1:${BACKLOT_PORT:-8740}:8740"]
    # Longer than a request's deadline.
    stop_grace_period: 70s

  worker:
    <<: *backlot
    command: [farm, work]
    deploy:
      replicas: 2
    environment:
      BACKLOT_REDIS_URL: "redis://:${BACKLOT_REDIS_PASSWORD:?set it to a secret of letters and digits}@redis:6379"
      BACKLOT_SHARED: /backlot/data
    volumes:
      - type: bind
        source: "${BACKLOT_SHARED:?set it to the folder of the inputs and outputs}"
        target: /backlot/data
        # Docker would make a missing one for root alone to write to.
        bind: { create_host_path: false }
    networks: [farm]
    depends_on:
      redis: { condition: service_healthy }

  redis:
    <<: *confined
    image: docker.io/library/redis:8
    user: redis
    command:
      - redis-server
      - --appendonly
      - "yes"
      - --appendfsync
      - always
      - --maxmemory-policy
      - noeviction
      - --requirepass
      - "${BACKLOT_REDIS_PASSWORD:?set it to a secret of letters and digits}"
    environment:
      REDISCLI_AUTH: "${BACKLOT_REDIS_PASSWORD:?set it to a secret of letters and digits}"
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s
    volumes: ["queue:/data"]
    networks: [farm]

networks:
  # No way out, and no published port.
  farm: { internal: true }

volumes:
  queue: {}
