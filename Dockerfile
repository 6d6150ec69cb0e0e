# One image for software and NVIDIA rendering. docs/install.md shows how to use it.
#
# tests/long/container.sh builds this file with buildah, on a Debian 13 base with Debian's Node, and runs the result in a
# chroot. It has not been built on the default base below, nor built or run by Docker, nor run on a GPU.

# Any Debian 13 with Node and npm.
ARG BASE=docker.io/library/node:22-trixie-slim

FROM ${BASE} AS build
RUN apt-get update && apt-get install -y --no-install-recommends gcc libc6-dev
WORKDIR /source
COPY . .
# Packing builds, with the shim for this architecture.
RUN npm install --ignore-scripts && npm pack --loglevel=warn && mv ./*.tgz /backlot.tgz

FROM ${BASE}
RUN apt-get update \
  && apt-get install -y --no-install-recommends ffmpeg libegl-mesa0 libegl1 libgl1-mesa-dri libopengl0 \
  && rm -rf /var/lib/apt/lists/*

# NVIDIA's container toolkit mounts the driver, but not always the file that tells EGL of it. With no driver, EGL goes
# on to Mesa.
ENV NVIDIA_DRIVER_CAPABILITIES=compute,graphics,utility
RUN echo '{ "file_format_version": "1.0.0", "ICD": { "library_path": "libEGL_nvidia.so.0" } }' \
  > /usr/share/glvnd/egl_vendor.d/10_nvidia.json

WORKDIR /backlot
COPY --from=build /backlot.tgz .
# Running `deno` once lets it link its binary, which a read-only root would refuse later.
RUN echo '{}' > package.json && npm install ./backlot.tgz && node_modules/.bin/deno --version \
  && npm cache clean --force && install -d -o 1000 -g 1000 data
ENV PATH=/backlot/node_modules/.bin:$PATH

# Compiling shaders is most of a new container's first job. The result suits CPUs of the kind that builds the image.
# The entry point copies it to XDG_CACHE_HOME. The shim goes as a link, since no library loads from Docker's tmpfs.
RUN XDG_CACHE_HOME=/var/cache/backlot backlot warm \
  && mkdir shim \
  && mv /var/cache/backlot/backlot/shim-*.so shim \
  && ln -s /backlot/shim/*.so /var/cache/backlot/backlot \
  && chmod -R a+rX shim /var/cache/backlot
ENV XDG_CACHE_HOME=/tmp/cache

COPY container /backlot/container
RUN chmod -R a+rx container

# By number, so that Kubernetes can tell that it is not root. Any other user works as well.
USER 1000:1000
# Below the install, so that scripts and plugins mounted here can import it.
WORKDIR /backlot/data
ENTRYPOINT ["/backlot/container/entrypoint.sh"]
HEALTHCHECK --interval=30s --timeout=10s --start-period=30s CMD ["/backlot/container/health.sh"]
# It needs BACKLOT_TOKEN.
EXPOSE 8740
CMD ["serve", "--host", "0.0.0.0"]
