minor_changes:
  - There is a third IAM policy, ``policies/build-extra.json``, since ``build.json`` is full. Attach it beside the two that you have.
    ``build.json`` allows all that it did, so runs that work today go on working without it.
bugfixes:
  - The permissions boundary recipe in ``docs/permissions.md`` no longer denies the role for control plane logs. If you use the recipe,
    copy its last statement again.
