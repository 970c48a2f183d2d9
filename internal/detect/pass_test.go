package detect_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/terraform/runner"
)

// A root is a configuration with a plan and a state that are written out by hand.
type root struct {
	files     map[string]string // relative to the root, which has a parent directory of its own
	changes   []string          // the plan's resource_changes
	resources []string          // the state's
}

func (r root) pass(t *testing.T) *detect.Pass {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "root")
	detecttest.Write(t, dir, "main.tf", "")
	for name, content := range r.files {
		detecttest.Write(t, dir, name, content)
	}
	const plan = `{"format_version":"1.2","planned_values":{},"resource_changes":[%s]}`
	return detecttest.PassOf(t, dir, runner.Recording{
		Plan:  fmt.Appendf(nil, plan, strings.Join(r.changes, ",")),
		State: fmt.Appendf(nil, `{"version":4,"resources":[%s]}`, strings.Join(r.resources, ",")),
	})
}

// block declares a_b.c.
func block(body string) string { return "resource \"a_b\" \"c\" {\n" + body + "\n}\n" }

func mainFile(content string) map[string]string { return map[string]string{"main.tf": content} }
