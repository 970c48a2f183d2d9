package report

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// sarifSchema returns the OASIS schema, which go-sarif holds in a constant. That
// library's own check would first decode a log, and so drop a misspelt field.
func sarifSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	const id = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	list := exec.Command("go", "list", "-f", "{{.Dir}}", reflect.TypeFor[sarif.Report]().PkgPath())
	list.Env = append(os.Environ(), "GOPROXY=off") // it was fetched to build this test
	dir, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema.go"))
	if err != nil {
		t.Fatal(err)
	}
	_, text, _ := strings.Cut(string(source), "`")
	text, _, _ = strings.Cut(text, "`")
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil || !strings.Contains(text, id) {
		t.Fatalf("go-sarif no longer holds the OASIS schema: %v", err)
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := compiler.AddResource(id, document); err != nil {
		t.Fatal(err)
	}
	return compiler.MustCompile(id)
}

func TestSARIFFitsItsSchema(t *testing.T) {
	schema := sarifSchema(t)
	validate := func(log string) error {
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(log))
		if err != nil {
			t.Fatal(err)
		}
		return schema.Validate(document)
	}
	for name, r := range map[string]Report{
		"nothing": {}, "findings": checked(), "a dry run": dryRun(), "a root that failed": manyRoots(),
	} {
		if err := validate(rendered(t, r, SARIF, Style{})); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	log := rendered(t, checked(), SARIF, Style{})
	for right, wrong := range map[string]string{`"startLine"`: `"line"`, `"error"`: `"fatal"`, `"uri": "`: `"uri": "%`} {
		if validate(strings.ReplaceAll(log, right, wrong)) == nil {
			t.Errorf("the schema allows %s in place of %s", wrong, right)
		}
	}
}

func TestSARIFLeavesOutAnIgnoredFinding(t *testing.T) {
	for status, want := range map[Status]int{Open: 1, Ignored: 0} {
		finding := orphan()
		finding.Status = status
		if got := (Report{Roots: []Root{rootWith(finding)}}).sarif(Options{}).Runs[0].Results; len(got) != want {
			t.Errorf("a finding that is %s gives %+v", status, got)
		}
	}
}
