# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  name:
    description: The provider's name on the login page.
    type: str
    required: true
  mapping_method:
    description: How identities become users. claim at creation if not given.
    type: str
    choices: [claim, add, generate, lookup]
  users:
    description: The users of an htpasswd provider. They replace those that it has. One that exists needs no password.
    type: list
    elements: dict
    suboptions:
      username:
        description: The user's name.
        type: str
        required: true
      password:
        description: At least 14 characters, with both cases and a digit or symbol.
        type: str
      hashed_password:
        description: A bcrypt hash instead.
        type: str
"""
