---
bugfixes:
  - A prune leaves a provider, config, mirror or forwarder that someone deleted and made again under the same name.
