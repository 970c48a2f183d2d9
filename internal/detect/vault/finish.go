package vault

import (
	"context"
	"fmt"

	"tfrepair/internal/attr"
	"tfrepair/internal/fix"
	"tfrepair/internal/secret"
	"tfrepair/internal/service/vaultapi"
)

// configWrite returns the steps, if any, that write the config which the provider writes after
// it creates a mount. The error says why that config cannot be determined.
func (s *scan) configWrite(
	ctx context.Context, r *resource, scope fix.Vault, m vaultapi.Mount, values attr.Value,
) ([]fix.Step, error) {
	if r.encode != nil {
		values = r.encode(values)
	}
	client, _ := s.client(ctx, scope)
	var steps []fix.Step
	// The config is written last, so that an interrupted run leaves a mount that is still recognised as incomplete.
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

// payload selects the planned values that an endpoint takes. The endpoint's
// parameters have the same names as the resource's arguments.
func (k kind) payload(parameters []string, planned, configured attr.Value) (attr.Value, error) {
	data := attr.Object(nil)
	for _, name := range parameters {
		switch value := planned.Get(name); {
		case !planned.Get(name+"_wo_version").IsNull() || !configured.Get(name+"_wo").IsNull():
			return data, fmt.Errorf("%s_wo is write-only, so the plan does not contain its value", name)
		case value.HasUnknown() && !configured.Get(name).IsEmpty():
			return data, fmt.Errorf("%s is known only after apply", name)
		case name == k.requires && value.IsEmpty():
			return data, fmt.Errorf("%s is not set", name)
		case value.IsEmpty() || value.HasUnknown(): // left to Vault's default
		case value.Kind() == attr.KindString && secret.IsCredentialField(name):
			// A value that comes only from the configuration, or from an early provider
			// version, is not marked as sensitive.
			data = data.With(name, value.AsSensitive())
		default:
			data = data.With(name, value)
		}
	}
	return data, nil
}
