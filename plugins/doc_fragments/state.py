# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  state:
    description: >-
      Whether it should exist. An option that is omitted leaves the live value alone, and an empty one clears it.
    type: str
    default: present
    choices: [present, absent]
"""
