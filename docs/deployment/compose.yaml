# A team's server behind HTTPS. docs/deployment.md says how to start it.
x-figura: &figura
  build:
    context: ../..
    dockerfile: docs/deployment/Dockerfile
  init: true
  restart: unless-stopped
  environment:
    FIGURA_URL: https://${FIGURA_DOMAIN:?Set it to the host name of the site}
    DATABASE_URL: postgres://figura:${POSTGRES_PASSWORD:?Choose one of letters and digits}@database/figura
    CELERY_BROKER_URL: redis://broker
  volumes:
    - figura:/data
  depends_on:
    database:
      condition: service_healthy
    broker:
      condition: service_started

services:
  web:
    <<: *figura
    command: serve --host 0.0.0.0 --workers 0

  worker:
    <<: *figura
    command: worker
    deploy:
      replicas: 2

  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: figura
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username figura
      interval: 2s
      retries: 30

  # It holds nothing that matters, and so has no volume.
  broker:
    image: redis:7
    restart: unless-stopped

  # The only service that can be reached from outside.
  proxy:
    image: caddy:2
    restart: unless-stopped
    command: caddy reverse-proxy --from ${FIGURA_DOMAIN} --to web:8000
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - certificates:/data

volumes:
  figura:
  database:
  certificates:
