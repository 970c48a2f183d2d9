package adopt

import (
	"cmp"
	"maps"
	"slices"

	"tfrepair/internal/terraform/eval"
)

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
