minor_changes:
  - The sandbox installs with pip as ``rosette-sandbox``, with the extras ``kube`` and ``rancher``.
  - The sandbox's ``start``, ``env`` and ``stop`` share one sandbox across commands.
  - The starter project ``examples/project`` has an inventory, a molecule scenario and a pull-request pipeline.
