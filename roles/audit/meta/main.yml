---
galaxy_info:
  author: The rosette.aws maintainers
  description: Report drift, and change nothing
  license: GPL-3.0-or-later
  min_ansible_version: "2.16"
