# The default image is Ubuntu 20.04, whose C library, Jansson and xxHash are too old.
FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install -y pkg-config libjansson-dev libxxhash-dev zlib1g-dev
COPY . $SRC/anyorder
COPY .clusterfuzzlite/build.sh $SRC/
WORKDIR $SRC/anyorder
