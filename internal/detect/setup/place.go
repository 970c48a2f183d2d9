package setup

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"tfrepair/internal/backend"
	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfstate"
	"tfrepair/internal/words"
)

// A place is a backend with a client for it.
type place struct {
	terraform.Backend
	store backend.Backend
}

func placeOf(pass *detect.Pass, b terraform.Backend) place { return place{b, pass.Open(b)} }

// A workspaceState is the state that a backend has for one workspace.
type workspaceState struct {
	exists bool
	state  *tfstate.State // nil if there is none, or if it is encrypted or cannot be fetched
	err    error          // why it is not known whether a state exists
}

func (p place) read(ctx context.Context, workspace string) workspaceState {
	content, err := p.store.ReadWorkspace(ctx, workspace)
	// such a backend has only the default workspace
	if errors.Is(err, errors.ErrUnsupported) && workspace == "default" {
		exists, err := p.store.Exists(ctx)
		return workspaceState{exists: exists, err: err}
	}
	if err != nil || content == nil {
		return workspaceState{err: err}
	}
	state, _ := tfstate.Parse(content) // a state that cannot be parsed may contain anything
	return workspaceState{exists: true, state: state}
}

// hasState is false for the empty state that an init or a migration leaves.
func (s workspaceState) hasState() bool {
	return s.exists && (s.state == nil || len(s.state.Objects) > 0)
}

func (s workspaceState) sameLineage(other workspaceState) bool {
	return s.state != nil && other.state != nil && s.state.Lineage != "" && s.state.Lineage == other.state.Lineage
}

func (s workspaceState) String() string {
	switch {
	case s.err != nil:
		return "was not checked: " + s.err.Error()
	case !s.exists:
		return "has no state"
	case s.state == nil:
		return "has a state, whose content tfrepair cannot read"
	case len(s.state.Objects) == 0:
		return "has an empty state"
	}
	return fmt.Sprintf("has a state with %s, of lineage %s and serial %d",
		words.Count(len(s.state.Objects), "object"), s.state.Lineage, s.state.Serial)
}

// requiredSettings are the settings without which a client would read the wrong state.
var requiredSettings = map[string][]string{
	"s3": {"bucket", "key"}, "gcs": {"bucket"}, "kubernetes": {"secret_suffix"},
	"azurerm": {"storage_account_name", "container_name", "key"},
}

// incomplete says why the new backend is not fully known. A setting that the last init had and the block
// lacks may have been removed, or may come from a -backend-config that tfrepair was not given.
func (c backendChange) incomplete() error {
	if c.now.Settings.HasUnknown() {
		return errors.New("tfrepair cannot evaluate a setting of the backend")
	}
	unset := func(name string) bool { return c.now.Settings.Get(name).IsEmpty() }
	missing := lists.Where(requiredSettings[c.now.Type], unset)
	if c.old.Type == c.now.Type && c.now.Type != "local" && len(c.pass.BackendConfig) == 0 {
		missing = append(missing, lists.Where(c.old.Settings.Keys(), func(name string) bool {
			carried := c.now.Settings.With(name, c.old.Settings.Get(name))
			return unset(name) && !slices.Contains(missing, name) &&
				c.pass.BackendOf(c.now.Type, carried).ID != c.now.ID
		})...)
	}
	if len(missing) == 0 && c.now.Type == "pg" && unset("conn_str") && c.now.FromEnv == "" {
		missing = []string{"conn_str"}
	}
	if len(missing) > 0 {
		return fmt.Errorf("the block does not set %s; give tfrepair the --backend-config that you give init",
			words.And(missing))
	}
	return nil
}

// shownSettings name a state's location, and never contain a credential.
var shownSettings = []string{
	"path", "workspace_dir", "bucket", "key", "prefix", "workspace_key_prefix", "storage_account_name",
	"container_name", "namespace", "secret_suffix", "schema_name", "region",
}

// changedSettings lists the differences. It shows a value only if the setting cannot be a secret.
func changedSettings(old, now terraform.Backend) []string {
	names := slices.Compact(slices.Sorted(slices.Values(append(old.Settings.Keys(), now.Settings.Keys()...))))
	var lines, others []string
	for _, name := range names {
		before, after := old.Settings.Get(name), now.Settings.Get(name)
		shown := slices.Contains(shownSettings, name)
		switch {
		case old.Type != now.Type:
			if shown && !after.IsEmpty() {
				lines = append(lines, fmt.Sprintf("the new %s is %q", name, after.Text()))
			}
		case before.Text() == after.Text() && before.Len()+after.Len() == 0, detect.Equivalent(before, after):
		case shown:
			lines = append(lines, fmt.Sprintf("%s was %q, and is now %q", name, before.Text(), after.Text()))
		default:
			others = append(others, name)
		}
	}
	if len(others) > 0 {
		lines = append(lines, "since the last init, these settings have changed or are not given: "+words.And(others))
	}
	return lines
}
