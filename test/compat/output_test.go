package compat_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

// outputs is what a script can see of some runs of tfrepair.
type outputs struct {
	// Exits holds each run's exit code.
	Exits map[string]int `json:"exits"`
	// Fields holds, for each kind of JSON document, the type at each path.
	Fields map[string]map[string]string `json:"fields"`

	t *testing.T
}

func TestNoExitCodeOrJSONFieldHasChanged(t *testing.T) {
	t.Parallel()
	now := outputs{map[string]int{}, map[string]map[string]string{}, t}
	now.withoutPlans()
	now.ofRepairs()
	now.ofTrouble()

	was := released(t, "outputs.json", func() outputs { return now })
	for run, exit := range was.Exits {
		if got, ran := now.Exits[run]; !ran || got != exit {
			t.Errorf("%s exited %d, and now exits %d", run, exit, got)
		}
	}
	for document, fields := range was.Fields {
		for _, path := range slices.Sorted(maps.Keys(fields)) {
			got := now.Fields[document][path]
			// Whether a list of sentences is empty depends only on wording.
			emptied := got == "" && fields[path] == "string" && strings.HasSuffix(path, "[]")
			if got != fields[path] && !emptied {
				t.Errorf("in %s, %s had the type %q and has %q", document, path, fields[path], got)
			}
		}
	}
}

func (o outputs) exit(run string, s *lab.Stack, args ...string) {
	o.Exits[run] = s.Run(args...).Exit
}

// json adds a run's fields to those of the document that its name begins with.
func (o outputs) json(run string, s *lab.Stack, args ...string) {
	o.t.Helper()
	result := s.Run(append(args, "--format", "json")...)
	o.Exits[run] = result.Exit
	document, _, _ := strings.Cut(run, ":")
	if o.Fields[document] == nil {
		o.Fields[document] = map[string]string{}
	}
	if result.Stdout == "" {
		o.t.Fatalf("no JSON from\n%s", result)
	}
	addFields(o.Fields[document], "$", decode[any](o.t, result.Stdout))
}

func addFields(fields map[string]string, path string, value any) {
	kind := "null"
	switch value := value.(type) {
	case map[string]any:
		kind = "object"
		for name, field := range value {
			addFields(fields, path+"."+name, field)
		}
	case []any:
		kind = "array"
		for _, item := range value {
			addFields(fields, path+"[]", item)
		}
	case string:
		kind = "string"
		// A later major version is another format, whatever its fields are.
		if path == "$.format_version" {
			major, _, _ := strings.Cut(value, ".")
			kind = "string, major version " + major
		}
	case float64:
		kind = "number"
	case bool:
		kind = "boolean"
	}
	if seen := fields[path]; seen != "" && seen != kind {
		kind = "mixed"
	}
	fields[path] = kind
}

func (o outputs) withoutPlans() {
	s := lab.NewStack(o.t, lab.NoInit, configFiles(o.t, "main.tf"), lab.Files{"stacks/app/main.tf": objects("app")})
	o.json("roots", s, "roots")
	o.json("rules", s, "rules")
	o.json("rule", s, "rules", "drift")
	o.json("history: empty", s, "history")
	o.exit("version", s, "version")
	o.exit("an unknown flag", s, "--no-such-flag")
	o.exit("an unknown command", s, "no-such-command")
	o.exit("an unknown rule", s, "rules", "no-such-rule")
	o.exit("--allow without --fix", s, "--allow", "review")
	o.exit("no Terraform", s, "check", "--terraform-bin", s.Path("absent"))
	o.exit("nothing to undo", s, "undo")
}

// ofRepairs runs a check, dry runs, repairs and undos on one root.
func (o outputs) ofRepairs() {
	vault := lab.StartVault(o.t)
	const mount = "resource \"vault_mount\" %q {\npath = %[1]q\ntype = \"kv\"\ndescription = \"ours\"\n}\n"
	s := lab.NewStack(o.t, vault, lab.Main(objects("tainted", "old")+fmt.Sprintf(mount, "drifted")))
	s.Apply()
	o.json("check: healthy", s, "check")

	s.Terraform("taint", "terraform_data.tainted").WantExit(0)
	s.Replace("main.tf", `"terraform_data" "old"`, `"terraform_data" "new"`)
	vault.Write("sys/mounts/drifted/tune", lab.Data{"description": "theirs"})
	const warning = "resource-tainted"
	o.json("check: a warning", s, "check", "--only", warning)
	o.json("check: --fail-on warning", s, "check", "--only", warning, "--fail-on", "warning")

	s.Write("orphan.tf", fmt.Sprintf(mount, "orphan"))
	vault.Mount("orphan", "kv")
	o.json("check: an error", s, "check", "--ignore", warning)
	o.json("check: --fail-on never", s, "--fail-on", "never")
	o.json("--fix: not allowed", s, "--fix")
	o.json("--dry-run", s, "--fix", "--dry-run", "--allow", "review")
	o.exit("--expect with another digest", s, "--fix", "--allow", "review", "--expect", "0123456789ab")
	o.json("--fix: allowed", s, "--fix", "--allow", "review", "--only", "vault-mount-orphaned")
	o.json("undo --dry-run", s, "undo", "--dry-run")
	o.json("undo", s, "undo")

	s.Intercept(`if [ "$1" = apply ]; then echo "Error: made up" >&2; exit 1; fi`)
	o.json("--fix: failed", s, "--fix", "--allow", "review", "--use", "apply", "--only", warning)
	o.json("history", s, "history")
}

// ofTrouble covers the fields that only a lock, a failed plan or a broken root gives.
func (o outputs) ofTrouble() {
	locks := startLockServer(o.t)
	s := lab.NewStack(o.t, lab.Main(objects("a")+backendBlock("http", locks.settings())))
	o.json("--dry-run: locked", s, "--fix", "--dry-run", "--log", locks.abandon(s),
		"--allow", "destructive", "--only", "state-locked:default")

	s = lab.NewStack(o.t, lab.Main(`variable "needed" {}`))
	o.json("check: a failed plan", s, "check")
	s.Write(".tfrepair.hcl", `root "broken" { workspace = "absent" }`)
	o.json("check: a root that cannot be scanned", s, "check", "--recursive")
	s.Remove(".tfrepair.hcl")

	s.Intercept(`if [ "$1" = plan ]; then kill -TERM $PPID; sleep 1; fi`)
	o.exit("interrupted", s, "check")
}
