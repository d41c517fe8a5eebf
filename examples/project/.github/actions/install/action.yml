---
name: Install
description: Ansible, molecule, the sandbox and the collection
runs:
  using: composite
  steps:
    - uses: actions/setup-python@v5
      with:
        python-version: "3.12"
    - shell: bash
      run: |
        python -m venv .venv
        .venv/bin/pip install -r requirements.txt
        .venv/bin/ansible-galaxy collection install -r requirements.yml
        echo "$PWD/.venv/bin" >> "$GITHUB_PATH"
