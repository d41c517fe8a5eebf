# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = """
module: waves
short_description: Upgrade a fleet wave by wave (private)
description:
  - This action serves the role C(upgrade), and is no part of the collection's public interface.
  - It reads the hosts' variables itself, and always runs on the controller.
author: The rosette.aws maintainers (@rosette)
options:
  plan:
    description: The procedure to plan for this host. Its problems are kept for the fleet's table.
    type: str
  step:
    description: The step to take for this host.
    type: str
  fleet:
    description:
      - What to do once for all hosts.
      - V(decide) prints the plan and fails if any host has a problem, V(open) waits out the soak and names the hosts of
        a wave, and V(close) prints the results.
    type: str
    choices: [decide, open, close]
  wave:
    description: The index of the wave to open.
    type: int
  began:
    description: The time that V(decide) returned.
    type: float
"""

EXAMPLES = """
- name: Show the plan, and refuse if any cluster has a blocker
  rosette.aws.waves:
    fleet: decide
  run_once: true
"""

RETURN = """
table:
  description: The lines that were printed.
  returned: with V(decide) and V(close)
  type: list
  elements: str
waves:
  description: The indexes of the waves.
  returned: with V(decide)
  type: list
  elements: int
began:
  description: The time, in seconds since the epoch.
  returned: with V(decide)
  type: float
hosts:
  description: The hosts to upgrade now.
  returned: with V(open)
  type: list
  elements: str
"""
