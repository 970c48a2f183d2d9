package adopt

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/eval"
)

// lostSecrets lists the secrets that a create would have returned, and an import does not.
func (s *plannedCreate) lostSecrets() []string {
	imported := s.match.change.After()
	return lists.Where(s.returnedSecrets(), func(name string) bool { return imported.Get(name).IsEmpty() })
}

// returnedSecrets lists the secrets that the server generates when it creates the object.
func (s *plannedCreate) returnedSecrets() []string {
	created := s.change.After()
	return lists.Where(created.Keys(), func(name string) bool {
		value := created.Get(name)
		return value.IsUnknown() && value.IsSensitive() && !s.takes(name)
	})
}

// writesSameSecret reports whether a difference only makes the provider send a write-only secret that the object
// has already. The import of an SSM parameter, for example, reads into value what value_wo has written.
func (b classifier) writesSameSecret(s *plannedCreate, d attr.Difference) bool {
	name, triggers := strings.CutSuffix(d.Path[0], "_wo_version")
	live := s.match.live().Get(name).Text()
	return triggers && live != "" && b.probe.template(s).Get(name+"_wo").Text() == live
}

// findConsumers names, for each output of a create, one resource that uses it, or else a provider.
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
