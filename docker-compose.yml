name: firstplay

x-firstplay: &firstplay
  build: .
  restart: unless-stopped
  env_file: [{ path: .env, required: false }]
  environment:
    DATABASE_URL: ${DATABASE_URL:-postgres://firstplay@/firstplay?host=/var/run/postgresql}
    REDIS_URL: ${REDIS_URL:-redis://redis:6379/0}
    FIRSTPLAY_URL: ${FIRSTPLAY_URL:-}
    FIRSTPLAY_PROXIES: ${FIRSTPLAY_PROXIES:-10.0.0.0/8,172.16.0.0/12,192.168.0.0/16}
    FIRSTPLAY_CHAT_URL: ${FIRSTPLAY_CHAT_URL:-}
    FIRSTPLAY_CHAT_KEY: ${FIRSTPLAY_CHAT_KEY:-}
  volumes:
    - home:/data
    - postgres-socket:/var/run/postgresql

services:
  web:
    <<: *firstplay
    command: [firstplay, serve, --host, 0.0.0.0, --port, "8000"]
    ports:
      - 127.0.0.1:${FIRSTPLAY_PORT:-8000}:8000
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/?only=database', timeout=4)
      interval: 10s
      timeout: 5s
      start_period: 60s

  worker:
    <<: *firstplay
    command: [firstplay, worker]
    cpu_shares: 128 # of 1,024, so that web goes first: a low priority counts only inside a container
    depends_on:
      web: { condition: service_healthy } # it has migrated the database by then
    healthcheck:
      test: [CMD, firstplay, worker, --ping]
      interval: 30s
      timeout: 15s
      start_period: 30s

  proxy:
    profiles: [https]
    image: caddy:2
    restart: unless-stopped
    working_dir: /etc/caddy
    # Caddy would take a slash at the end of the address for a path, and serve that path alone.
    command:
      - sh
      - -c
      - FIRSTPLAY_URL=$$(echo "$$FIRSTPLAY_URL" | sed 's:/*$$::') exec caddy run
    environment:
      FIRSTPLAY_URL: ${FIRSTPLAY_URL:-}
    ports: ["80:80", "443:443"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

  postgres:
    image: postgres:17
    command: [postgres, -c, max_connections=300] # web runs as many processes as this has room for
    restart: unless-stopped
    # No network, so no password: only containers that mount the socket can connect.
    network_mode: none
    shm_size: 1gb # parallel queries can need more than Docker's 64 MB
    environment:
      POSTGRES_USER: firstplay
      POSTGRES_HOST_AUTH_METHOD: trust
    volumes:
      - postgres:/var/lib/postgresql/data
      - postgres-socket:/var/run/postgresql
    healthcheck:
      # Over its own loopback: the server that only sets up a new database does not listen there.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, firstplay]
      interval: 5s
      start_period: 30s

  redis:
    image: redis:7
    restart: unless-stopped
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  certificates:
  home:
  postgres:
  postgres-socket:
  redis:
