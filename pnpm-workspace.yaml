packages:
  - packages/*
  - apps/*
  - tests

ignoredBuiltDependencies:
  - esbuild
  - msgpackr-extract
  - protobufjs
