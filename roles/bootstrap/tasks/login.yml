---
- name: Check the inputs and plan the login
  rosette.aws.stage:
    plan: login

- name: Write the kubeconfig
  rosette.aws.stage:
    step: kubeconfig
