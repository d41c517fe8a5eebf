---
# Run it inside the sandbox: python -m sandbox run --kube -- molecule test --scenario-name gitops
ansible:
  executor:
    args:
      ansible_playbook:
        - --inventory=${MOLECULE_PROJECT_DIRECTORY}/examples/gitops
scenario:
  test_sequence:
    - converge
    - verify
