---
# Builds the inventory in a sandbox of this scenario's own, builds it again, and checks the result.
prerun: false
dependency:
  enabled: false
ansible:
  env:
    ANSIBLE_CONFIG: ${MOLECULE_PROJECT_DIRECTORY}/ansible.cfg
    # bin/ansible-playbook puts each playbook inside the sandbox.
    PATH: ${MOLECULE_SCENARIO_DIRECTORY}/bin:${PATH}
  executor:
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_PROJECT_DIRECTORY}/inventory
scenario:
  create_sequence: [create]
  converge_sequence: [create, converge]
  check_sequence: [destroy, create, check, destroy]
  destroy_sequence: [destroy]
  test_sequence: [destroy, create, converge, idempotence, verify, destroy]
