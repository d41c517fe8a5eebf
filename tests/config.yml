---
# For ansible-test: the modules need a Python that can also run the controller.
modules:
  python_requires: ">=3.11"
