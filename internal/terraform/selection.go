package terraform

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/words"
)

// A Selection is what decides the version of a provider that init installs.
type Selection struct {
	Source addrs.Provider
	// Locked is the version in the lock file. If it is "", init takes the newest version that the Constraints
	// allow, whatever is installed.
	Locked      string
	Constraints []string
	// Previous lists the versions of an unlocked provider that are installed, or
	// that the other engine has locked.
	Previous []string
	// LockedByOther is set if only the other engine has locked it.
	LockedByOther bool
}

// Action says what init does about the provider.
func (s Selection) Action() string {
	if s.Locked != "" {
		return "install " + s.Locked + ", as locked"
	}
	action := "install the newest version"
	if len(s.Constraints) > 0 {
		action += " that meets " + strings.Join(s.Constraints, ", ")
	}
	if len(s.Previous) > 0 {
		action += ", in place of " + words.And(s.Previous)
	}
	return action
}

// Selections returns a Selection for each provider that init is known to need, in order of source. A module
// that is not installed yet may need more.
func (s *Snapshot) Selections() []Selection {
	locks := s.Config.LockedProviders()
	declared := lists.Set(s.Config.Sources())
	needed := maps.Clone(declared)
	// A state or a lock file may come from the other engine, and name that engine's registry.
	need := func(source addrs.Provider) {
		if !source.IsZero() && !declared[source] {
			needed[inRegistry(source, s.Engine.IsOpenTofu())] = true
		}
	}
	for _, object := range s.State.Objects {
		need(object.ProviderSource)
	}
	if !s.Config.Complete() {
		for _, locked := range locks {
			need(locked.Source)
		}
	}
	var selections []Selection
	for source := range needed {
		if !source.IsZero() && !source.IsBuiltIn() {
			selections = append(selections, s.selection(source, locks))
		}
	}
	slices.SortFunc(selections, func(a, b Selection) int { return cmp.Compare(a.Source.String(), b.Source.String()) })
	return selections
}

func (s *Snapshot) selection(source addrs.Provider, locks []tfconfig.LockedProvider) Selection {
	selection, previous := Selection{Source: source}, map[string]bool{}
	for _, locked := range locks {
		switch {
		case locked.Version == nil:
		case locked.Source == source:
			return Selection{Source: source, Locked: locked.Version.String()}
		case addrs.ConfigOf(locked.Source) == addrs.ConfigOf(source):
			selection.LockedByOther, previous[locked.Version.String()] = true, true
		}
	}
	for _, known := range []addrs.Provider{source, inRegistry(source, false), inRegistry(source, true)} {
		dir := filepath.Join(s.DataDir, "providers", known.Hostname.String(), known.Namespace, known.Type)
		versions, _ := os.ReadDir(dir) // without it, none is installed
		for _, installed := range versions {
			previous[installed.Name()] = true
		}
	}
	for _, constraint := range s.Config.Constraints(source) {
		if !slices.Contains(selection.Constraints, constraint.Text) {
			selection.Constraints = append(selection.Constraints, constraint.Text)
		}
	}
	selection.Previous = slices.Sorted(maps.Keys(previous))
	return selection
}

// inRegistry moves a provider of either public registry to the registry of the given engine.
func inRegistry(source addrs.Provider, openTofu bool) addrs.Provider {
	moved := addrs.ParseProvider(source.Namespace+"/"+source.Type, openTofu)
	if !source.IsBuiltIn() && addrs.ConfigOf(moved) == addrs.ConfigOf(source) {
		return moved
	}
	return source
}
