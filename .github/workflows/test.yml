---
name: Test

"on":
  push:
    branches: [main]
  pull_request:
  schedule: # new releases of Ansible and of the libraries arrive with no commit of ours
    - cron: 17 4 * * 1

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # tests/release reads the last release's commit
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install the Rancher sandbox's programs
        run: |
          sudo apt-get update -qq
          sudo apt-get install -qq --no-install-recommends bubblewrap openssh-server pebble
          # Ubuntu keeps user namespaces, which bubblewrap needs, from programs without an AppArmor profile.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: make test

  # Python 3.11 stops at ansible-core 2.19.
  newest-core:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: pip install -r requirements-dev.txt
      - run: >-
          pytest -k 'not oldest' tests/unit/test_ansible_compat.py tests/unit/test_masking.py tests/install
          tests/modules/test_action_plugin.py tests/integration/test_inventory_plugin.py

  galaxy:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: make sanity

  sanity:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        include:
          - {core: "2.16", python: "3.11"}
          - {core: "2.17", python: "3.11"}
          - {core: "2.18", python: "3.11"}
          - {core: "2.19", python: "3.11"}
          - {core: "2.20", python: "3.12"}
          - {core: "2.21", python: "3.12"}
          - {core: "2.22", python: "3.13"}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: pip install 'ansible-core~=${{ matrix.core }}.0' 'cryptography<51'
      - run: tests/sanity/run.sh full
