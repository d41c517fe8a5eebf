---
minor_changes:
  - >-
    With ``--inventory`` the sandbox first makes the accounts, profiles, roles, subnets, keys, versions and adopted
    clusters that a real inventory names, under its ids, and lists them.
  - >-
    In such a rehearsal the collection takes the sandbox's addresses and logins in place of those of the inventory or a
    task, works on no other host, and writes no real kubeconfig.
