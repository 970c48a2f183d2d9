// Package cli_test runs the built binary as people and scripts do.
package cli_test

import (
	"os"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"tfrepair/internal/lab"
)

const orphan = "vault-mount-orphaned:" + lab.JWTMount

// thing needs no provider, which keeps the tests of the command line cheap.
const thing = `
variable "size" { default = "small" }
resource "terraform_data" "thing" { input = var.size }
`

const taintedThing = "resource-tainted:terraform_data.thing"

// tainted returns a stack whose one finding is a warning.
func tainted(t *testing.T) *lab.Stack {
	t.Helper()
	s := lab.NewStack(t, lab.Main(thing))
	s.Apply()
	s.Terraform("taint", "terraform_data.thing").WantExit(0)
	return s
}

// conforming checks a report against the published schema. The check is strict: a field that is not in the schema is an
// error too.
func conforming(t *testing.T, report lab.Report) lab.Report {
	t.Helper()
	source, err := os.ReadFile(lab.Checkout(t, "docs", "report.schema.json"))
	must(t, err)
	strict := strings.ReplaceAll(string(source), `"type": "object"`, `"type": "object", "additionalProperties": false`)
	schema, err := jsonschema.UnmarshalJSON(strings.NewReader(strict))
	must(t, err)
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(report.Stdout))
	must(t, err)
	compiler := jsonschema.NewCompiler()
	must(t, compiler.AddResource("report.schema.json", schema))
	if err := compiler.MustCompile("report.schema.json").Validate(document); err != nil {
		t.Errorf("%v\nin the report of\n%s", err, report.Result)
	}
	return report
}

// suggested returns the first command in a text report that contains the words.
func suggested(t *testing.T, result lab.Result, words string) string {
	t.Helper()
	for line := range strings.Lines(result.Stdout) {
		line = strings.TrimSpace(line)
		if (strings.HasPrefix(line, "tfrepair ") || strings.HasPrefix(line, "TF_DATA_DIR=")) &&
			strings.Contains(line, words) {
			return line
		}
	}
	t.Fatalf("want a command with %q in\n%s", words, result)
	return ""
}

// paste runs a command line in a shell.
func paste(t *testing.T, s *lab.Stack, line string) lab.Result {
	t.Helper()
	if !s.Exists(s.Bin + "/tfrepair") {
		s.Link(lab.Binary(t))
	}
	return lab.Exec(t, s.Program("/bin/sh", "-c", line))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
