# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  cluster_name:
    description: The cluster that this is for, which need not exist yet. Names and ownership tags come from it.
    type: str
    required: true
  tags:
    description: Tags for the AWS resources that are made. They are added, never removed.
    type: dict
"""
