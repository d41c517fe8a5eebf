# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  destroy_data:
    description: With O(state=absent), also delete what holds or guards data. Otherwise that stays, with a warning.
    type: bool
    default: false
"""
