package runner

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tfrepair/internal/parallel"
	"tfrepair/internal/refusal"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// MaxPlanSize is the largest plan file that is read, in bytes.
const MaxPlanSize = 1 << 30

// A savedPlan is a plan that the user made, with the state that it was made from.
type savedPlan struct {
	*tfplan.Plan
	base *tfstate.State // only the serial and the lineage; nil unless the file is a zip archive
}

func (r *Root) readSavedPlan(ctx context.Context, name string) (saved savedPlan, err error) {
	// A read from a pipe can block forever, so it must be cancellable.
	data, err := parallel.Await(ctx, func() ([]byte, error) { return readAtMost(name, MaxPlanSize) })
	if err != nil {
		return saved, fmt.Errorf("reading the plan: %w", err)
	}
	archive, _ := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if archive != nil || isOpaquePlan(data) {
		saved.Plan, err = r.showSaved(ctx, name, data)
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

// ErrPlanTooLarge means that a plan is larger than MaxPlanSize.
const ErrPlanTooLarge refusal.Reason = "the plan is too large"

// readAtMost reads in pieces, so that an endless pipe uses no more memory than the limit.
func readAtMost(name string, limit int64) ([]byte, error) {
	tooLarge := ErrPlanTooLarge.Errorf("%s is larger than the limit of %d MiB for a plan", name, limit>>20)
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > limit {
		return nil, tooLarge
	}
	var pieces [][]byte
	for size := int64(0); ; {
		piece := make([]byte, 1<<20)
		n, err := io.ReadFull(file, piece)
		pieces = append(pieces, piece[:n])
		size += int64(n)
		switch {
		case size > limit:
			return nil, tooLarge
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
			return bytes.Join(pieces, nil), nil
		case err != nil:
			return nil, err
		}
	}
}

// showSaved runs `show` on a plan file. A plan that came through a pipe is first saved to a temporary file.
func (r *Root) showSaved(ctx context.Context, name string, data []byte) (*tfplan.Plan, error) {
	path, err := filepath.Abs(name)
	if info, statErr := os.Lstat(name); statErr != nil || !info.Mode().IsRegular() {
		path, err = r.scratch.WriteFile("tfplan", data)
	}
	if err != nil {
		return nil, err
	}
	return r.show(ctx, command{}, path)
}

// isOpaquePlan recognises the plan files that are JSON but that only the engine can read: OpenTofu's encrypted
// plans, and files that refer to a remote run.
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

// staleAgainst reports whether the plan is stale. Like Terraform, it compares the serial and the lineage, if the
// file has them.
func (p savedPlan) staleAgainst(state *tfstate.State) bool {
	if p.base == nil {
		return !p.StartedFrom(state)
	}
	return p.base.Serial != state.Serial || p.base.Lineage != "" && p.base.Lineage != state.Lineage
}
