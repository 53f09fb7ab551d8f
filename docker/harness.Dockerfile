# The context is build/images/harness, which `make image-files` fills.
FROM scratch
ARG VERSION
ARG REVISION
LABEL org.opencontainers.image.title=scrim-harness \
      org.opencontainers.image.description="Runs Scrim's scenarios, searches and replays" \
      org.opencontainers.image.licenses=Apache-2.0 \
      org.opencontainers.image.version=$VERSION \
      org.opencontainers.image.revision=$REVISION
COPY . /
USER 65532:65532
WORKDIR /work
ENTRYPOINT ["/usr/bin/scrim"]
