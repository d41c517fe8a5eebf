---
# Plan, build, run again and destroy examples/public. It runs inside the sandbox: make molecule
ansible:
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
