---
# Every ROSA cluster in the Red Hat organisation, for the inventory "ROSA live".
plugin: rosette.aws.rosa
groups:
  upgradable: rosa_live.available_upgrades | length > 0
keyed_groups:
  - key: rosa_region
    prefix: region
