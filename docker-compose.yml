# See docs/deploying.md. Settings and secrets come from .env, and none of the secrets has a default.

x-checked: &checked
  interval: 15s
  timeout: 10s
  retries: 3
  start_period: 60s

x-service: &service
  restart: unless-stopped
  logging:
    driver: local  # which rotates

x-filmtrust: &filmtrust
  <<: *service
  build: .
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file: .env
  environment:
    FILMTRUST_SITE_URL: ${FILMTRUST_SITE_URL:?Copy .env.example to .env and give the address that members will use}
    FILMTRUST_SECRET_KEY: ${FILMTRUST_SECRET_KEY:?Copy .env.example to .env and fill it in with `openssl rand -hex 32`}
    FILMTRUST_STORAGE_DIR: /srv/filmtrust
    DATABASE_URL: postgres://filmtrust:${POSTGRES_PASSWORD:?Copy .env.example to .env and fill it in with `openssl rand -hex 32`}@postgres:5432/filmtrust
    REDIS_URL: redis://:${REDIS_PASSWORD:?Copy .env.example to .env and fill it in with `openssl rand -hex 32`}@redis:6379/0
  volumes:
    - storage:/srv/filmtrust
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  web:
    <<: *filmtrust
    command: [filmtrust, web, --host, 0.0.0.0, --port, "8000"]
    ports:
      - ${WEB_ADDRESS:-127.0.0.1:8000}:8000
    healthcheck:
      <<: *checked
      test: [CMD, filmtrust, health, web, --port, "8000"]

  worker:
    <<: *filmtrust
    command: [filmtrust, worker]
    deploy:
      replicas: ${WORKERS:-1}
    healthcheck:
      <<: *checked
      test: [CMD, filmtrust, health, members, site, errands]

  scheduler:
    <<: *filmtrust
    command: [filmtrust, scheduler]
    healthcheck:
      <<: *checked
      test: [CMD, filmtrust, health, scheduler]

  postgres:
    <<: *service
    image: postgres:17
    # By default its log quotes failed statements and rows, with the trust levels and private text in them.
    command: [postgres, -c, log_error_verbosity=terse, -c, log_min_error_statement=panic]
    environment:
      POSTGRES_USER: filmtrust
      POSTGRES_DB: filmtrust
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Copy .env.example to .env and fill it in with `openssl rand -hex 32`}
    shm_size: 256mb
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      <<: *checked
      interval: 5s
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, filmtrust]

  redis:
    <<: *service
    image: redis:7
    # It saves nothing, as the database is the record of work.
    command:
      - redis-server
      - --save
      - ""
      - --requirepass
      - ${REDIS_PASSWORD:?Copy .env.example to .env and fill it in with `openssl rand -hex 32`}
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?Copy .env.example to .env and fill it in with `openssl rand -hex 32`}
    healthcheck:
      <<: *checked
      interval: 5s
      test: [CMD, redis-cli, -e, -p, "6379", ping]

volumes:
  database:
  storage:
