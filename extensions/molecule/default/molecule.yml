---
# Plan, build, run again and destroy examples/public. It runs inside the sandbox: make molecule
prerun: false
dependency:
  enabled: false
ansible:
  env:
    ANSIBLE_COLLECTIONS_PATH: ${MOLECULE_PROJECT_DIRECTORY}/collections
  executor:
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_PROJECT_DIRECTORY}/examples/public
        - --diff
scenario:
  test_sequence:
    - prepare
    - check
    - side_effect
    - converge
    - side_effect forget_writes.yml
    - idempotence
    - side_effect
    - verify
