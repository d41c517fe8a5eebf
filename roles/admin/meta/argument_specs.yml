---
argument_specs:
  main:
    short_description: Rotate the break-glass admin's password
    options: {}
