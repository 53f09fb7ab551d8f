# The context is build/images/controller, which `make image-files` fills.
FROM scratch
ARG VERSION
ARG REVISION
LABEL org.opencontainers.image.title=scrim-controller \
      org.opencontainers.image.description="Scrim's controller, with scrim-allocator and scrim-locality in /usr/bin" \
      org.opencontainers.image.licenses=Apache-2.0 \
      org.opencontainers.image.version=$VERSION \
      org.opencontainers.image.revision=$REVISION
COPY . /
USER 65532:65532
ENTRYPOINT ["/usr/bin/scrim-controller"]
