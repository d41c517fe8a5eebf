---
# Import this first, after setting the image and the two repositories. See docs/awx.md.

# awx import skips a key that it does not know.
anchors:
  - &organization {type: organization, name: Default}

execution_environments:
  - name: rosette.aws
    natural_key: {type: execution_environment, name: rosette.aws}
    image: registry.example.com/platform/rosette-ee:latest
    pull: always

projects:
  - name: rosette.aws
    natural_key: {type: project, organization: *organization, name: rosette.aws}
    description: The collection. It changes only when you sync it.
    organization: *organization
    scm_type: git
    scm_url: https://git.example.com/platform/rosette-aws.git
    scm_branch: main

  - name: Cluster inventories
    natural_key: {type: project, organization: *organization, name: Cluster inventories}
    description: Your inventories, in the folders rosa and rancher.
    organization: *organization
    scm_type: git
    scm_url: https://git.example.com/platform/clusters.git
    scm_branch: main
    scm_update_on_launch: true

credential_types:
  - name: Red Hat service account
    natural_key: {type: credential_type, kind: cloud, name: Red Hat service account}
    kind: cloud
    inputs:
      fields:
        - {id: client_id, type: string, label: Client ID}
        - {id: client_secret, type: string, label: Client secret, secret: true}
        - {id: url, type: string, label: OCM URL, help_text: "Blank is production, or FedRAMP for a GovCloud region."}
        - {id: token_url, type: string, label: Token URL, help_text: Blank follows the OCM URL.}
      required: [client_id, client_secret]
    # Not extra variables, which an inventory sync does not get and which would outrank a host's own account.
    injectors:
      env:
        RHCS_CLIENT_ID: "{{ client_id }}"
        RHCS_CLIENT_SECRET: "{{ client_secret }}"
        RHCS_URL: "{{ url }}"
        RHCS_TOKEN_URL: "{{ token_url }}"

  # The way into a job for a file that may hold passwords.
  - name: Terraform variables file
    natural_key: {type: credential_type, kind: cloud, name: Terraform variables file}
    kind: cloud
    inputs:
      fields:
        - {id: content, type: string, label: Content, secret: true, multiline: true}
      required: [content]
    injectors:
      file:
        template: "{{ content }}"
      extra_vars:
        rosa_tfvars: "{{ tower.filename }}"
