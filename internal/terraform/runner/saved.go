package runner

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// MaxPlanSize is the largest plan file that is read, in bytes.
const MaxPlanSize = 1 << 30

// A savedPlan is a plan that the user made, with the state it was made from.
type savedPlan struct {
	*tfplan.Plan
	base *tfstate.State // nil unless the file is a plain archive
}

func (r *Root) readSavedPlan(ctx context.Context, name string) (saved savedPlan, err error) {
	path, err := filepath.Abs(name)
	if err != nil {
		return saved, err
	}
	if info, err := os.Stat(path); err == nil && info.Size() > MaxPlanSize {
		return saved, fmt.Errorf("%s is larger than the limit of %d MiB for a plan", name, MaxPlanSize>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return saved, fmt.Errorf("reading the plan: %w", err)
	}
	archive, _ := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if archive != nil || isOpaquePlan(data) {
		saved.Plan, err = r.show(ctx, command{}, path)
		saved.base = archivedState(archive)
	} else {
		// PowerShell saves redirected output as UTF-16.
		data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
		saved.Plan, err = tfplan.Parse(data)
	}
	if err != nil {
		return saved, fmt.Errorf("reading the plan %s: %w", name, err)
	}
	saved.Saved = true
	return saved, nil
}

// isOpaquePlan recognises the plan files that are JSON but that only the engine
// can read: OpenTofu's encrypted ones, and bookmarks of a remote run.
func isOpaquePlan(data []byte) bool {
	head := data[:min(len(data), 4096)]
	return bytes.Contains(head, []byte(`"encrypted_data"`)) || isRemotePlan(head)
}

func isRemotePlan(data []byte) bool {
	var bookmark struct {
		Format int `json:"remote_plan_format"`
	}
	return json.Unmarshal(data, &bookmark) == nil && bookmark.Format > 0
}

func archivedState(archive *zip.Reader) *tfstate.State {
	if archive == nil {
		return nil
	}
	file, err := archive.Open("tfstate")
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	var header struct {
		Serial  uint64
		Lineage string
	}
	if json.NewDecoder(io.LimitReader(file, MaxPlanSize)).Decode(&header) != nil {
		return nil
	}
	return &tfstate.State{Serial: header.Serial, Lineage: header.Lineage}
}

// staleAgainst applies Terraform's own test where the file allows it.
func (p savedPlan) staleAgainst(state *tfstate.State) bool {
	if p.base == nil {
		return !p.StartedFrom(state)
	}
	return p.base.Serial != state.Serial || p.base.Lineage != "" && p.base.Lineage != state.Lineage
}
