# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = """
module: run
short_description: The action plugin that stands before every module (private)
description:
  - It is no part of the public interface, and is never called by this name.
  - On a local connection it runs a module's code in the controller, which saves about a second and lets a wait
    print its progress. With a remote host, C(async) or C(become) it ships the module as usual.
author: The rosette.aws maintainers (@rosette)
"""

EXAMPLES = """
- name: Any module of the collection goes through it
  rosette.aws.rosa_cluster_info:
    cluster: prod
"""

RETURN = """
"""
