# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  update_secrets:
    description:
      - When to send the values that OCM never tells back, such as passwords.
      - >-
        V(changed) compares fingerprints that are kept in SSM in the cluster's account. Without AWS credentials it
        warns, and sends them every time.
      - V(always) sends them every time, and V(on_create) only the first.
    type: str
    default: changed
    choices: [changed, always, on_create]
"""
