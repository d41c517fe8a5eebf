---
# Run it inside the sandbox: python -m sandbox run --kube -- molecule test --scenario-name gitops
prerun: false
dependency:
  enabled: false
ansible:
  env:
    ANSIBLE_COLLECTIONS_PATH: ${MOLECULE_PROJECT_DIRECTORY}/collections
  executor:
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_PROJECT_DIRECTORY}/examples/gitops
scenario:
  test_sequence:
    - converge
    - verify
