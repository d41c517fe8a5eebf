---
# Rehearses a pull request, plans it against the real account, and applies that plan once a reviewer approves it.
name: Clusters

"on": pull_request

permissions:
  contents: read

jobs:
  # Needs no credentials.
  rehearse:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/install
      - run: molecule test

  # Its runner needs read-only credentials. A fork's code must not run there.
  plan:
    needs: rehearse
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: [self-hosted, rosa-plan]
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/install
      - run: ansible-playbook rosette.aws.site --check -e rosa_plan_file=plan.json
      - run: cat plan.md >> "$GITHUB_STEP_SUMMARY"
        if: ${{ !cancelled() && hashFiles('plan.md') != '' }}
      - uses: actions/upload-artifact@v4
        with:
          name: plan
          path: plan.json

  # Give the environment required reviewers. They find the plan on the run's summary page.
  apply:
    needs: plan
    runs-on: [self-hosted, rosa-apply]
    environment: production
    concurrency: clusters
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/install
      - uses: actions/download-artifact@v4
        with:
          name: plan
      - run: ansible-playbook rosette.aws.site -e rosa_approved_plan=plan.json
      - run: ansible-playbook rosette.aws.site --check -e rosa_fail_on_changes=true
