# The context is build/images/sidecar, which `make image-files` fills.
FROM scratch
ARG VERSION
ARG REVISION
LABEL org.opencontainers.image.title=scrim-sidecar \
      org.opencontainers.image.description="Serves the Agones SDK to the game beside it" \
      org.opencontainers.image.licenses=Apache-2.0 \
      org.opencontainers.image.version=$VERSION \
      org.opencontainers.image.revision=$REVISION
COPY . /
USER 65532:65532
ENTRYPOINT ["/usr/bin/scrim-sidecar"]
