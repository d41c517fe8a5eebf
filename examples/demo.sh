#!/bin/sh
# What `make demo` runs inside the sandbox.
set -eu
if [ -z "${ROSETTE_SANDBOX_URL:-}" ]; then
  echo "This builds and destroys a cluster, so it runs only in the sandbox: make demo" >&2
  exit 1
fi

step() {
  printf '\n=== %s\n$' "$1"
  shift
  printf ' %s' "$@"
  printf '\n'
  "$@"
}

export ANSIBLE_DISPLAY_OK_HOSTS=false ANSIBLE_DISPLAY_SKIPPED_HOSTS=false
step "1. Plan on an empty account" ansible-playbook site.yml -i examples/public --check
step "2. Build" ansible-playbook site.yml -i examples/public
step "3. Run again: nothing changes" ansible-playbook site.yml -i examples/public
step "4. Destroy" ansible-playbook playbooks/destroy.yml -i examples/public -e rosa_confirm=demo -e rosa_destroy_data=true
