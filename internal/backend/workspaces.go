package backend

import (
	"context"
	"slices"
	"strings"
)

// Workspaces are the states that share a backend's settings. Reading them through this interface does not run
// the engine, and never stores an empty state.
type Workspaces interface {
	// Workspaces lists the names in order, as `workspace list` does.
	Workspaces(context.Context) ([]string, error)
	// ReadWorkspace returns a state as it is stored, which may be encrypted. It is nil if there is none.
	ReadWorkspace(ctx context.Context, name string) ([]byte, error)
}

// workspacesIn returns the default workspace and the name between the prefix and the suffix of each key.
func workspacesIn(keys []string, prefix, suffix string) []string {
	names := []string{"default"}
	for _, key := range keys {
		name, begins := strings.CutPrefix(key, prefix)
		name, ends := strings.CutSuffix(name, suffix)
		if begins && ends && name != "" && !strings.Contains(name, "/") {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
