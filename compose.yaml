# Two servers behind a load balancer, on one PostgreSQL. Set MATHKIN_TOKEN and POSTGRES_PASSWORD, in .env or
# the environment, and run `docker compose up`. See docs/postgresql.md.
name: mathkin

services:
  database:
    image: pgvector/pgvector:0.8.1-pg17
    # Enough for about a million exercises. The index is built in shared memory.
    command: [postgres, -c, shared_buffers=2GB, -c, maintenance_work_mem=2GB, -c, max_wal_size=8GB, -c, random_page_cost=1.1]
    shm_size: 3gb
    environment:
      POSTGRES_USER: mathkin
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    volumes: [bank:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, mathkin]
      interval: 3s
      retries: 20
    restart: unless-stopped

  server:
    build: .
    deploy: { replicas: 2 }
    environment:
      MATHKIN_BANK: postgresql://mathkin@database/mathkin
      MATHKIN_TOKEN: ${MATHKIN_TOKEN:?choose a token of 16 or more characters}
      PGPASSWORD: ${POSTGRES_PASSWORD}
    depends_on:
      database: { condition: service_healthy }
    init: true
    stop_grace_period: 35s
    restart: unless-stopped

  balancer:
    image: caddy:2
    configs: [{ source: caddyfile, target: /etc/caddy/Caddyfile }]
    # Plain HTTP, so for this machine only. Put HTTPS in front before opening it to others.
    ports: ["127.0.0.1:8000:8000"]
    depends_on: [server]
    restart: unless-stopped

configs:
  caddyfile:
    content: |
      :8000 {
        reverse_proxy {
          dynamic a server 8000 {
            refresh 5s
          }
          lb_policy least_conn
          lb_try_duration 10s
          fail_duration 5s
        }
      }

volumes:
  bank:
