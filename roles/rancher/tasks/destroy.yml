---
# Rancher lives on the nodes, and role rke2 removes those and the secrets.
[]
