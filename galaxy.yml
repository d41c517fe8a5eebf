---
namespace: rosette
name: aws
version: 0.1.0
readme: README.md
description: Build and run Red Hat OpenShift on AWS (ROSA), with a plan and no state file
authors:
  - The rosette.aws maintainers
license:
  - GPL-3.0-or-later
tags: [cloud, aws, openshift, rosa, infrastructure]
repository: https://github.com/rosette/aws
build_ignore:
  - .*
  - "*.tar.gz"
  - ansible.cfg
  - benchmarks
  - collections
  - extensions/molecule
  - Makefile
  - pyproject.toml
  - requirements-dev.txt
  - rke2
  - sandbox
  - tests
  - tools
