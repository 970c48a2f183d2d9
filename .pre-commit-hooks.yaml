# Both hooks only check. They plan against real backends, which is too slow for
# every commit, so they run before a push. They run before every push, because
# pre-commit does not match deleted files, and deleting a file destroys its resources.
- id: tfrepair
  name: tfrepair
  description: Finds what will make the next Terraform apply fail. pre-commit builds tfrepair.
  language: golang
  entry: tfrepair check
  args: [--recursive]
  files: \.(tf|tofu|tfvars|hcl)(\.json)?$
  always_run: true
  pass_filenames: false
  stages: [pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: tfrepair-system
  name: tfrepair
  description: Finds what will make the next Terraform apply fail, with the tfrepair on PATH.
  language: system
  entry: tfrepair check
  args: [--recursive]
  files: \.(tf|tofu|tfvars|hcl)(\.json)?$
  always_run: true
  pass_filenames: false
  stages: [pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
