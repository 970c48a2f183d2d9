package vault

import (
	"context"
	"fmt"

	"tfrepair/internal/attr"
	"tfrepair/internal/fix"
	"tfrepair/internal/secret"
	"tfrepair/internal/service/vaultapi"
)

// configWrite returns the steps, if any, that write what the provider would have
// written after making a mount, or says why that cannot be known.
func (s *scan) configWrite(
	ctx context.Context, r *resource, scope fix.Vault, m vaultapi.Mount, values attr.Value,
) ([]fix.Step, error) {
	if r.encode != nil {
		values = r.encode(values)
	}
	client, _ := s.client(ctx, scope)
	var steps []fix.Step
	// The config goes last: until it is written, a run that is cut short leaves
	// a mount that is still half made.
	for _, endpoint := range []string{r.alsoWrites, r.config} {
		if endpoint == "" {
			continue
		}
		path := m.FullPath() + "/" + endpoint
		parameters, err := client.Parameters(ctx, path)
		if err != nil {
			return nil, err
		}
		data, err := r.payload(parameters, values, s.Configured(r.addr).Settings)
		if err != nil {
			return nil, err
		}
		if !data.IsEmpty() || r.needsConfig {
			steps = append(steps, fix.VaultWrite{Vault: s.stepScope(ctx, scope), Path: path, Data: data})
		}
	}
	return steps, nil
}

// payload picks out the planned values that an endpoint takes. Its parameters
// have the names of the resource's own arguments.
func (k kind) payload(parameters []string, planned, configured attr.Value) (attr.Value, error) {
	data := attr.Object(nil)
	for _, name := range parameters {
		switch value := planned.Get(name); {
		case !planned.Get(name+"_wo_version").IsNull() || !configured.Get(name+"_wo").IsNull():
			return data, fmt.Errorf("%s_wo is write-only, so no plan holds it", name)
		case value.HasUnknown() && !configured.Get(name).IsEmpty():
			return data, fmt.Errorf("%s is known only after apply", name)
		case name == k.requires && value.IsEmpty():
			return data, fmt.Errorf("%s is not set", name)
		case value.IsEmpty() || value.HasUnknown(): // left to Vault's default
		case value.Kind() == attr.KindString && secret.IsCredentialField(name):
			// Values that come from the configuration alone, and those of early providers, are not marked.
			data = data.With(name, value.AsSensitive())
		default:
			data = data.With(name, value)
		}
	}
	return data, nil
}
