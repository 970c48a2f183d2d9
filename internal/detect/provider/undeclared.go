package provider

import (
	"maps"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfstate"
)

// An undeclaredSource is a provider source that the state names and the configuration does not.
type undeclaredSource struct {
	source  addrs.Provider
	objects []*tfstate.Object
	// successors are the providers of the configuration that may have taken its place.
	successors []addrs.Provider
	// failure is the error of an init that could not install it, if one is known.
	failure string
}

func undeclaredSources(pass *detect.Pass) []undeclaredSource {
	declared := lists.Where(pass.Config.Sources(), func(source addrs.Provider) bool { return !source.IsZero() })
	var found []undeclaredSource
	sourceOf := func(o *tfstate.Object) addrs.Provider { return o.ProviderSource }
	for _, objects := range lists.GroupBy(pass.State.Objects, sourceOf) {
		s := undeclaredSource{source: objects[0].ProviderSource, objects: objects}
		if s.source.IsZero() || s.source.IsBuiltIn() || slices.Contains(declared, s.source) ||
			slices.Contains(declared, s.readAs(pass)) {
			continue
		}
		s.successors = s.successorsAmong(pass, declared)
		for _, d := range initErrors(pass) {
			if d.CannotInstall(s.source) || d.CannotInstall(s.readAs(pass)) {
				s.failure = d.Summary
			}
		}
		found = append(found, s)
	}
	return found
}

// initErrors returns those of the log, and of the last init that tfrepair ran.
func initErrors(pass *detect.Pass) tfdiags.Diagnostics {
	errs := pass.LoggedErrors()
	if last, ran := pass.LastFix(fix.KindInit); ran {
		errs = append(errs, tfdiags.Diagnostic{Summary: last.Error})
	}
	return errs
}

// readAs returns the source that the engine looks for. OpenTofu takes a provider
// of Terraform's registry for the one in its own.
func (s undeclaredSource) readAs(pass *detect.Pass) addrs.Provider {
	if short := s.source.ForDisplay(); pass.Engine.IsOpenTofu() && !addrs.IsLegacy(s.source) {
		return addrs.ParseProvider(short, true)
	}
	return s.source
}

// successorsAmong returns the providers of the blocks that still declare the entries. If
// there are none, it returns the declared providers that have the same name.
func (s undeclaredSource) successorsAmong(pass *detect.Pass, declared []addrs.Provider) []addrs.Provider {
	used := lists.Set(lists.Map(tfstate.Addresses(s.objects), pass.Config.SourceOf))
	delete(used, addrs.Provider{})
	successors := slices.Collect(maps.Keys(used))
	if len(successors) == 0 {
		successors = lists.Where(declared, func(source addrs.Provider) bool { return source.Type == s.source.Type })
	}
	slices.SortFunc(successors, func(a, b addrs.Provider) int { return strings.Compare(a.String(), b.String()) })
	return successors
}

// ofOtherEngine reports whether only the registry has changed, from one engine's to the other's.
func (s undeclaredSource) ofOtherEngine() bool {
	return len(s.successors) == 1 && addrs.ConfigOf(s.successors[0]) == addrs.ConfigOf(s.source)
}

// needsRepair reports whether the source blocks the plan, as opposed to a source that init will install. A
// provider stays in the state, and in the lock file, until an apply has destroyed its objects.
func (s undeclaredSource) needsRepair(pass *detect.Pass) bool {
	isLocked := func(source addrs.Provider) bool { return pass.Config.LockedVersion(source) != nil }
	switch {
	case addrs.IsLegacy(s.source) || s.failure != "":
		return true
	case isLocked(s.source) || isLocked(s.readAs(pass)):
		// If a successor is locked too, an init has succeeded since the change.
		return len(s.successors) > 0 && !slices.ContainsFunc(s.successors, isLocked) && !s.ofOtherEngine()
	}
	return len(s.successors) > 0 || detect.OnlyData(s.objects)
}
