---
- name: Write the kubeconfig
  rosette.aws.stage:
    step: kubeconfig
