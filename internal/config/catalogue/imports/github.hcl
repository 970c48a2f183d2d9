# GitHub

import_id "github_branch_protection" {
  ids           = ["${repository_id}:${pattern}"]
  verified      = "docs"
  second_create = "fails"
}

import_id "github_repository" {
  ids           = ["${name}"]
  verified      = "docs"
  second_create = "fails"
}
