#!/usr/bin/python
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: cluster_job
short_description: Do the bootstrap's work inside a cluster from another host (private)
description:
  - Private. Role C(bootstrap) sends it to the host named by C(rosa_api_delegate_to).
  - Its option and its results can change in any release.
  - It talks only to the cluster's own API and OAuth server, and gets no AWS or OCM credentials.
author: The rosette.aws maintainers (@rosette)
requirements:
  - python >= 3.11
  - kubernetes
attributes:
  check_mode:
    description: Can run in check mode, and predict its changes.
    support: full
options:
  payload:
    description: The work and its logins, as JSON.
    type: str
    required: true
"""

EXAMPLES = r"""
- name: Bootstrap from a host in the VPC
  ansible.builtin.include_role:
    name: rosette.aws.bootstrap
  vars:
    rosa_api_delegate_to: jump
"""

RETURN = r"""
outcome:
  description: What was changed, or would be.
  type: dict
  returned: success
error:
  description: Why the work stopped. Empty if it finished.
  type: str
  returned: success
locked_out:
  description: Whether it stopped because the API could not be reached or refused the login.
  type: bool
  returned: success
trace:
  description: The lines for the controller's trace file, if the run has one.
  type: str
  returned: success
"""

from ansible.module_utils.basic import AnsibleModule, missing_required_lib

from ..module_utils import python_check  # noqa: F401  # pylint: disable=unused-import
from ..module_utils.core.errors import MissingLibrary
from ..module_utils.gitops.job import receive


def main() -> None:
    spec = {"payload": {"type": "str", "required": True, "no_log": True}}
    module = AnsibleModule(argument_spec=spec, supports_check_mode=True)
    try:
        module.exit_json(**receive(module.params["payload"]))
    except MissingLibrary as missing:
        module.fail_json(msg=missing_required_lib(missing.library))


if __name__ == "__main__":
    main()
