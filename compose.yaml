# See docs/deploying.md. The secrets come from .env, and have no defaults.
name: hyperstruck

x-settings: &settings
  HYPERSTRUCK_APP_DATABASE_URL: postgresql://hyperstruck_app:${APP_ROLE_PASSWORD:?}@postgres/hyperstruck
  REDIS_URL: redis://:${REDIS_PASSWORD:?}@redis
  HYPERSTRUCK_SECRET_KEY: ${SECRET_KEY:?}
  HYPERSTRUCK_MASTER_KEY: ${MASTER_KEY:?}
  HYPERSTRUCK_BLOB_STORE: /data/blobs
  HYPERSTRUCK_KEY_STORE: /data/keys
  HYPERSTRUCK_URL: ${HYPERSTRUCK_URL:-}
  HYPERSTRUCK_EMAIL_URL: ${HYPERSTRUCK_EMAIL_URL:-}
  HYPERSTRUCK_EMAIL_FROM: ${HYPERSTRUCK_EMAIL_FROM:-}
  HYPERSTRUCK_WEBHOOK_HOSTS: ${HYPERSTRUCK_WEBHOOK_HOSTS:-}
  HYPERSTRUCK_METRICS_TOKEN: ${METRICS_TOKEN:-}
  HYPERSTRUCK_LOG_LEVEL: info

x-process: &process
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: { driver: local }
  environment: *settings
  volumes: ["blobs:/data/blobs", "keys:/data/keys"]
  healthcheck: { disable: true } # the image's is the web server's
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

services:
  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    # An error's detail and its statement can quote a claim.
    command: [postgres, -c, log_error_verbosity=terse, -c, log_min_error_statement=panic]
    environment:
      POSTGRES_DB: hyperstruck
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    shm_size: 256mb
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=postgres]
      interval: 2s
      start_period: 60s

  redis:
    image: redis:8
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 2s

  # The only one that is given the owner's URL, so backup, verify and restore are run in it too.
  migrate:
    <<: *process
    command: [migrate]
    restart: "no"
    environment:
      <<: *settings
      DATABASE_URL: postgresql://postgres:${POSTGRES_PASSWORD:?}@postgres/hyperstruck
      HYPERSTRUCK_APP_DATABASE_URL: "" # so that it makes the role
      HYPERSTRUCK_APP_ROLE_PASSWORD: ${APP_ROLE_PASSWORD:?}
    volumes: ["blobs:/data/blobs", "keys:/data/keys", "backups:/data/backups"]
    depends_on:
      postgres: { condition: service_healthy }

  web:
    <<: *process
    ports: ["127.0.0.1:8000:8000"]
    healthcheck: {}

  worker:
    <<: *process
    command: [worker]
    stop_grace_period: 1m

  beat:
    <<: *process
    command: [beat]
    volumes: []

volumes:
  postgres:
  blobs:
  keys:
  backups:
