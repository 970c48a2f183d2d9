package fix

import (
	"encoding/json"
	"slices"
	"strings"

	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/hcledit"
	"tfrepair/internal/words"
)

// NeedsRun reports whether a step needs an apply, or an import that uses the providers' credentials.
func NeedsRun(step Step) bool {
	switch step.(type) {
	case Apply, Refresh, Import, Reimport:
		return true
	}
	return false
}

// NeedsRun reports whether any step in the finding's root needs an apply or an import.
func (f Fix) NeedsRun() bool {
	return slices.ContainsFunc(f.Steps, func(step Step) bool { return NeedsRun(step) && step.In() == OwnRoot })
}

// WithImportBlocks returns the fix with import blocks in place of its imports, so that the next apply imports the
// objects. An import that needs environment variables, or that must keep a secret, cannot be written as a block and
// stays unchanged.
func (f Fix) WithImportBlocks() Fix {
	var steps []Step
	declared := false
	for _, step := range f.Steps {
		if again, ok := step.(Reimport); ok && again.needsOnlyBlocks() {
			steps, step = append(steps, Forget{Root: again.Root, Addresses: again.Forgotten()}), again.Imports()
		}
		if imports, ok := step.(Import); ok && len(imports.Env) == 0 {
			blocks := lists.Map(imports.Objects, func(object terraform.Import) hcledit.Block { return object.Block() })
			step, declared = Edit{
				Root: imports.Root, File: "imports.tf", Protects: imports.Addresses(),
				Changes: []hcledit.Change{hcledit.Append{Blocks: blocks}},
			}, true
		}
		steps = append(steps, step)
	}
	if declared {
		f.Steps, f.Title = steps, strings.TrimSuffix(f.Title, " into state")+", with an import block"
		f.Afterwards = strings.TrimSpace("The next apply does the import. After that, remove the import block, " +
			"because it applies to every workspace. " + f.Afterwards)
	}
	return f
}

func (s Reimport) needsOnlyBlocks() bool {
	for _, object := range s.Objects {
		if len(object.Secrets.Secrets()) > 0 {
			return false
		}
	}
	return true
}

// CommandsIn is like Commands, but starts a run through the API if the workspace does not accept an apply from the CLI.
func (f Fix) CommandsIn(s *terraform.Snapshot) []string {
	var commands []string
	for _, step := range f.Steps {
		if run, ok := runOf(step); ok && s.Remote != nil && s.Remote.RunsEndpoint != "" {
			commands = append(commands, startRun(s.Remote, run))
		} else {
			commands = append(commands, CommandsOf(step, s.Engine)...)
		}
	}
	return commands
}

// runAttributes are the attributes of a new run in the HCP Terraform API.
type runAttributes struct {
	Targets     []string `json:"target-addrs,omitempty"`
	Replace     []string `json:"replace-addrs,omitempty"`
	RefreshOnly bool     `json:"refresh-only,omitempty"`
	// AutoApply is false, so that the run waits for a person to read its plan.
	AutoApply bool `json:"auto-apply"`
}

func runOf(step Step) (runAttributes, bool) {
	switch step := step.(type) {
	case Apply:
		request := step.Request()
		run := runAttributes{Targets: words.Of(request.Targets), Replace: words.Of(request.Replace)}
		return run, step.Root == OwnRoot
	case Refresh:
		return runAttributes{Targets: words.Of(step.Targets), RefreshOnly: true}, step.Root == OwnRoot
	}
	return runAttributes{}, false
}

func startRun(remote *terraform.Remote, run runAttributes) string {
	attributes, _ := json.Marshal(run) // it holds only strings and booleans
	id, _ := json.Marshal(remote.ID)
	body := `{"data":{"type":"runs","attributes":` + string(attributes) +
		`,"relationships":{"workspace":{"data":{"type":"workspaces","id":` + string(id) + `}}}}}`
	return `curl --oauth2-bearer "$TFE_TOKEN" ` +
		Shell("--header", "Content-Type: application/vnd.api+json", "--data", body, remote.RunsEndpoint)
}
