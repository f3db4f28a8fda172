# A fleet on one machine. docs/fleet.md says how to start it, and how to add another machine.
name: sensemill

x-settings: &settings
  SENSEMILL_DATABASE_URL: postgresql://sensemill:${POSTGRES_PASSWORD:?write it in .env, as docs/fleet.md shows}@postgres:5432/sensemill
  SENSEMILL_BROKER_URL: redis://:${REDIS_PASSWORD:?write it in .env, as docs/fleet.md shows}@redis:6379/0
  SENSEMILL_BABELNET_REQUESTS: ${SENSEMILL_BABELNET_REQUESTS:-}
  SENSEMILL_BABELNET_RESET: ${SENSEMILL_BABELNET_RESET:-}
  SENSEMILL_BABELNET_URL: ${SENSEMILL_BABELNET_URL:-}
  SENSEMILL_MIRROR: ${SENSEMILL_MIRROR:-}
  HF_ENDPOINT: ${HF_ENDPOINT:-https://huggingface.co}
  HF_TOKEN: ${HF_TOKEN:-}
  PIP_INDEX_URL: ${PIP_INDEX_URL:-}

x-sensemill: &sensemill
  build: .
  init: true
  environment: *settings

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: sensemill
      POSTGRES_DB: sensemill
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    ports:
      - ${FLEET_ADDRESS:-127.0.0.1}:${POSTGRES_PORT:-15432}:5432
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the image first starts a server on its socket alone.
      test: [CMD, pg_isready, -h, 127.0.0.1, -p, "5432", -U, sensemill]
      interval: 5s
      retries: 12

  # Its messages only wake workers, so it keeps nothing on disk.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --port, "6379", --save, "", --requirepass, "${REDIS_PASSWORD:?}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?}
    ports:
      - ${FLEET_ADDRESS:-127.0.0.1}:${REDIS_PORT:-16379}:6379
    healthcheck:
      test: [CMD, redis-cli, -e, -p, "6379", ping]
      interval: 5s
      retries: 12

  migrate:
    <<: *sensemill
    command: [migrate]
    depends_on:
      postgres: {condition: service_healthy}

  worker-token:
    <<: *sensemill
    command: [tokens, create, workers, --role, worker, --from-env]
    environment:
      <<: *settings
      SENSEMILL_TOKEN: ${WORKER_TOKEN:?write it in .env, as docs/fleet.md shows}
    depends_on:
      migrate: {condition: service_completed_successfully}

  api:
    <<: *sensemill
    command: [serve, --host, 0.0.0.0, --port, "8000"]
    restart: unless-stopped
    stop_grace_period: 30s
    ports:
      - ${API_ADDRESS:-127.0.0.1}:${API_PORT:-8000}:8000
    volumes:
      - resources:/data
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/ready')"]
      interval: 5s
      retries: 12
    depends_on:
      migrate: {condition: service_completed_successfully}
      redis: {condition: service_healthy}

  # No name and no port, so that `docker compose up --scale worker=N` works.
  worker:
    <<: *sensemill
    command: [worker, --concurrency, "${WORKER_PROCESSES:-2}"]
    restart: unless-stopped
    stop_grace_period: 60s
    environment:
      <<: *settings
      SENSEMILL_SERVER: http://api:8000
      SENSEMILL_TOKEN: ${WORKER_TOKEN:?}
      SENSEMILL_BABELNET_KEY: ${SENSEMILL_BABELNET_KEY:-}
    volumes:
      - worker-cache:/data
    healthcheck:
      test: [CMD, sensemill, doctor]
      interval: 60s
      start_period: 30s
    depends_on:
      api: {condition: service_healthy}
      worker-token: {condition: service_completed_successfully}

volumes:
  postgres:
  resources:
  worker-cache:
