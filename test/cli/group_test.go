package cli_test

import (
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

func TestOneCommandRepairsAWholeGroupAndNothingElse(t *testing.T) {
	t.Parallel()
	s := lab.NewStack(t, lab.Main(`
resource "terraform_data" "old" {
  for_each = toset([for i in range(40) : "it's ${i}"])
  input    = each.key
}
resource "terraform_data" "older" { input = "apart" }
`))
	s.Apply()
	s.Replace("main.tf", `"old"`, `"new"`)
	s.Replace("main.tf", `"older"`, `"newer"`)

	check := s.Run("check").WantExit(0).WantOutput("40 findings have the same cause", "for all 40", "41 warnings")
	if lines := strings.Count(check.Stdout, "\n"); lines > 35 {
		t.Errorf("the report has %d lines:\n%s", lines, check.Stdout)
	}
	if got := strings.Count(s.Run("check", "--verbose").Stdout, "warning[resource-renamed]"); got != 41 {
		t.Errorf("--verbose lists %d findings, want 41", got)
	}

	// This run hides the other rename, and the suggested command must still leave that rename alone.
	narrowed := s.Run("check", "--ignore=terraform_data.older").WantExit(0)
	paste(t, s, suggested(t, narrowed, "--fix --allow review")).WantExit(0).WantOutput("40 fixed")
	s.Check().Want(0, "resource-renamed:terraform_data.older")
}
