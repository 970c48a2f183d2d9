package adopt

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"tfrepair/internal/terraform/eval"
)

// overwrittenSecret returns the argument whose secret the next apply would change.
// One that cannot be read back and is set to a known value is not counted: the
// apply writes what the configuration has said all along.
func (s *plannedCreate) overwrittenSecret(c comparison) (argument string, ok bool) {
	for _, d := range slices.Concat(c.differ, c.defaults) {
		name := d.Path[0]
		if d.After.IsSensitive() && (d.After.HasUnknown() || !d.Before.IsEmpty()) {
			return name, true
		}
		// A write-only secret is in no plan, but is sent when its version changes.
		secret, isVersion := strings.CutSuffix(name, "_version")
		if isVersion && strings.HasSuffix(secret, "_wo") && s.settings.Get(secret).HasUnknown() {
			return secret, true
		}
	}
	return "", false
}

// lostSecrets lists the secrets that a create would have returned, and an import does not.
func (s *plannedCreate) lostSecrets() []string {
	created := s.change.After()
	return slices.DeleteFunc(created.Keys(), func(name string) bool {
		value := created.Get(name)
		returned := value.IsUnknown() && value.IsSensitive() && !s.takes(name)
		return !returned || !s.match.change.After().Get(name).IsEmpty()
	})
}

// findConsumers names, for each output of a create, a resource that it flows to,
// or else a provider.
func (x *search) findConsumers() map[output]string {
	names := map[output]string{}
	sources := slices.Collect(maps.Keys(x.at))
	for _, consumer := range x.DirectConsumers(sources, eval.PlannedResources|eval.ProviderConfigs) {
		for _, flow := range consumer.Flows {
			from := output{flow.From, flow.Attribute}
			names[from] = cmp.Or(consumer.Resource.String(), names[from], "a provider")
		}
	}
	return names
}
