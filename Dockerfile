# Untested: this image has not been built or run. docs/install.md shows how to use it, with a GPU and without.
FROM node:22-trixie-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends gcc libc6-dev
WORKDIR /source
COPY . .
# Installing also builds, with the shim for this architecture.
RUN npm install && npm pack && mv ./*.tgz /backlot.tgz

FROM node:22-trixie-slim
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
RUN echo '{}' > package.json && npm install ./backlot.tgz && npm cache clean --force && install -d -o node data

# The caches must be writable by whichever user the container runs as.
ENV PATH=/backlot/node_modules/.bin:$PATH XDG_CACHE_HOME=/tmp/cache
USER node
# Compiling shaders is most of a new container's first job. The result suits CPUs of the kind that builds the image.
RUN backlot warm && chmod -R a+rwX /tmp/cache
# Below the install, so that scripts and plugins mounted here can import it.
WORKDIR /backlot/data
ENTRYPOINT ["backlot"]
# It needs BACKLOT_TOKEN.
EXPOSE 8740
CMD ["serve", "--host", "0.0.0.0"]
