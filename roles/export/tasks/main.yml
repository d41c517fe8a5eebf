---
- name: Write live clusters as an inventory
  rosette.aws.export:
