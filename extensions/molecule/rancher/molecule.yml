---
# Run it inside the sandbox: python -m sandbox run --rancher -- molecule test --scenario-name rancher
ansible:
  executor:
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_PROJECT_DIRECTORY}/examples/rancher
scenario:
  test_sequence:
    - converge
    - idempotence
    - verify
