---
collections:
  # Put the collection's git address here and in requirements.txt, and pin both to one tag or commit with `version`.
  - name: git+https://git.example.com/rosette/aws
    type: git
