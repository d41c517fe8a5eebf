# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = """
module: audit
short_description: Compare a cluster with the inventory, or report on all of them (private)
description:
  - This action serves role audit, and is no part of the collection's public interface.
  - It reads the host's variables itself, and always runs on the controller.
author: The rosette.aws maintainers (@rosette)
options:
  inventory:
    description:
      - Every host that stands for a cluster, also those outside the limit.
      - With it, the task writes the reports on the play's hosts. Without it, the task looks at its own cluster.
    type: list
    elements: str
"""

EXAMPLES = """
- name: Compare the cluster with the inventory
  rosette.aws.audit:
"""

RETURN = """
status:
  description: The cluster's gravest finding, or clean.
  returned: without O(inventory)
  type: str
failure:
  description: Why the job must fail once the reports are written. Empty if it need not.
  returned: success
  type: str
files:
  description: The reports that were written.
  returned: with O(inventory)
  type: list
  elements: str
"""
