FROM golang:1.26 AS build
# These fonts let pictures show names in most scripts.
RUN apt-get update && apt-get install -y --no-install-recommends fonts-noto-core fonts-wqy-microhei
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /agon ./cmd/agon && mkdir /data

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /usr/share/fonts /usr/share/fonts
COPY --from=build /agon /agon
COPY --from=build --chown=65532:65532 /data /data
USER 65532:65532
WORKDIR /data
ENV HOME=/data TMPDIR=/data
VOLUME /data
# The site's port, with AGON_WEB=:8080.
EXPOSE 8080
ENTRYPOINT ["/agon"]
CMD ["serve"]
