package adopt

import (
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/terraform/addrs"
)

// overwrittenSecret returns the argument whose secret the next apply would change.
// One that cannot be read back and is set to a known value is not counted: the
// apply writes what the configuration has said all along.
func (s *suspect) overwrittenSecret(c comparison) (argument string, ok bool) {
	for _, d := range slices.Concat(c.differ, c.defaults) {
		name := d.Path[0]
		if d.After.IsSensitive() && (d.After.HasUnknown() || !d.Before.IsEmpty()) {
			return name, true
		}
		// A write-only secret is in no plan, but is sent when its version changes.
		if secret, isVersion := strings.CutSuffix(name, "_version"); isVersion && strings.HasSuffix(secret, "_wo") && s.settings.Get(secret).HasUnknown() {
			return secret, true
		}
	}
	return "", false
}

// lostSecrets lists the secrets that a create would have returned, and an import does not.
func (s *suspect) lostSecrets() []string {
	created := s.create.After()
	return slices.DeleteFunc(created.Keys(), func(name string) bool {
		value := created.Get(name)
		return !value.IsUnknown() || !value.IsSensitive() || s.takes(name) || !s.match.change.After().Get(name).IsEmpty()
	})
}

// findConsumers returns a resource that each output flows to, and the zero
// address for those that configure a provider.
func findConsumers(pass *detect.Pass) map[output]addrs.Address {
	consumers := map[output]addrs.Address{}
	for _, provider := range pass.Providers() {
		for _, flow := range pass.Provider(provider).Flows {
			consumers[output{flow.From, flow.Attribute}] = addrs.Address{}
		}
	}
	for _, change := range pass.Plan.Active() {
		for _, flow := range pass.Configured(change.Address).Flows {
			consumers[output{flow.From, flow.Attribute}] = change.Address
		}
	}
	return consumers
}
