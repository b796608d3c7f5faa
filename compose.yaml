# HALFPLANE_PUBLIC_URL=http://192.168.1.20:8000 docker compose up --build --detach
services:
  halfplane:
    build: .
    ports:
      - "8000:8000"
    environment:
      HALFPLANE_PUBLIC_URL: ${HALFPLANE_PUBLIC_URL:-}
    volumes:
      - data:/data
    restart: unless-stopped
    init: true
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true

volumes:
  data:
