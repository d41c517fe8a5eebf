# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options: {}
attributes:
  check_mode:
    description: Can run in check mode, and predict its changes with no write.
    support: full
  diff_mode:
    description: Shows what changes, or would, in diff mode.
    support: full
  action_group:
    description: Takes the C(module_defaults) of C(group/rosette.aws.all).
    support: full
    membership: [rosette.aws.all]
requirements:
  - python >= 3.11
  - boto3 >= 1.34
  - packaging
  - requests
notes:
  - >-
    Every module takes the OCM and the AWS connection options, so that one C(module_defaults) entry serves the whole
    action group. A service is contacted only when it is needed.
"""
