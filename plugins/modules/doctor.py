# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = """
module: doctor
short_description: Check whether a host's build would work, or report on all hosts (private)
description:
  - This action serves role doctor, and is no part of the collection's public interface.
  - It reads the host's variables itself, and always runs on the controller.
author: The rosette.aws maintainers (@rosette)
options:
  report:
    description: If given, the task prints the table and writes the report. Otherwise it checks its own host.
    type: bool
"""

EXAMPLES = """
- name: Check the libraries, the logins, the account and the plan
  rosette.aws.doctor:
"""

RETURN = """
failures:
  description: The checks that failed, by host.
  returned: with O(report)
  type: dict
file:
  description: The report that was written.
  returned: with O(report)
  type: str
"""
