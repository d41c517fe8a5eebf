# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = """
module: from_tfvars
short_description: Write a Terraform variables file as an inventory (private)
description:
  - This action serves the role from_tfvars, and is no part of the collection's public interface.
  - It reads the role's variables itself, and always runs on the controller.
author: The rosette.aws maintainers (@rosette)
options: {}
"""

EXAMPLES = """
- name: Write a Terraform variables file as an inventory
  rosette.aws.from_tfvars:
"""

RETURN = """
files:
  description: The inventory files, whether or not they had to be written.
  returned: success
  type: list
  elements: str
"""
