FROM gcr.io/oss-fuzz-base/base-builder:v1
RUN apt-get update && apt-get install -y pkg-config libjansson-dev libxxhash-dev zlib1g-dev
COPY . $SRC/anyorder
COPY .clusterfuzzlite/build.sh $SRC/
WORKDIR $SRC/anyorder
