# The site behind Caddy. Put AGON_URL=https://YOUR-HOST and the other settings in .env at the top of the clone, then:
#   docker compose --env-file .env -f deploy/compose.yaml up -d
name: agon
services:
  agon:
    build: ..
    restart: unless-stopped
    env_file: ../.env
    environment:
      AGON_WEB: ":8080"
      AGON_TRUSTED_PROXIES: 172.30.42.0/24
      AGON_BACKUP_DIR: /data/backups
    volumes: ["data:/data"]
  proxy:
    image: caddy:2
    restart: unless-stopped
    environment:
      AGON_URL: ${AGON_URL:?put AGON_URL in .env}
      AGON_UPSTREAM: agon:8080
    ports: ["80:80", "443:443"]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
networks:
  default:
    ipam:
      config: [{subnet: 172.30.42.0/24}]
volumes:
  data:
  certificates:
