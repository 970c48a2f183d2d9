package runner

import (
	"archive/zip"
	"fmt"
	"io/fs"

	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// PriorState returns the state in a speculative plan's file. That state is refreshed, and has an entry for each
// import. Unlike the plan's JSON, it has everything that an apply would store, such as the provider's private
// data.
func (*Planner) PriorState(plan *tfplan.Plan) (*tfstate.State, error) {
	return stateInPlanFile(plan.File)
}

func stateInPlanFile(file string) (*tfstate.State, error) {
	archive, err := zip.OpenReader(file)
	if err != nil {
		return nil, fmt.Errorf("the saved plan is encrypted or cannot be opened: %w", err)
	}
	defer func() { _ = archive.Close() }()
	content, err := fs.ReadFile(archive, "tfstate")
	if err != nil {
		return nil, fmt.Errorf("reading the state in the saved plan: %w", err)
	}
	return tfstate.Parse(content)
}
