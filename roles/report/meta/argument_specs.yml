---
argument_specs:
  main:
    short_description: End a run with its plan or its results
    options: {}
