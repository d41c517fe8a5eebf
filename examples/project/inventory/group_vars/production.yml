# yaml-language-server: $schema=../../collections/ansible_collections/rosette/aws/docs/vars.schema.json
---
rosa_enable_termination_protection: true
rosa_machine_pools:
  app:
    instance_type: m5.xlarge
    min_replicas: 2
    max_replicas: 4
