# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  iam_path:
    description: The path of roles and policies. / at creation if not given. Fixed at creation.
    type: str
  permissions_boundary:
    description: A policy's ARN, as the roles' permissions boundary.
    type: str
"""
