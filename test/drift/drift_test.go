// Package drift_test changes real objects outside Terraform, or writes configurations that never converge. The built
// binary must distinguish the two and repair them.
package drift_test

const postgresql = `terraform {
  required_providers {
    postgresql = { source = "cyrilgdn/postgresql" }
  }
}
`
