---
argument_specs:
  main:
    short_description: Put a cluster to sleep
    options:
      rosa_sleep_mode:
        description: >-
          scale_down keeps the cluster on the fewest nodes that ROSA allows. delete_cluster deletes it with all that is
          in it, keeps what it stands on, and needs rosa_confirm.
        type: str
        choices: [scale_down, delete_cluster]
        default: scale_down
  wake:
    short_description: Plan a wake, which the roles of the site playbook then carry out
    options: {}
  woken:
    short_description: End a wake
    options: {}
