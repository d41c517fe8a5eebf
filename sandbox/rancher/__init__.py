"""What the Rancher playbook meets beyond AWS's API: hosts, RKE2, its releases, an ACME server and Rancher."""
