package adopt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/terraform/addrs"
)

// isLogical reports whether a provider's objects exist only in the state. An import proves nothing for them:
// some types accept any string as their value.
func isLogical(source string) bool {
	logical := []string{"archive", "local", "null", "random", "terraform", "time", "tls"}
	return slices.Contains(logical, path.Base(source))
}

// hasOwnRule reports whether another rule family adopts a type. An import cannot confirm these types: the
// provider accepts a parent mount, or a mount of another kind, in place of the requested mount.
func hasOwnRule(resourceType string) bool {
	return namedAsMountOrStore(resourceType) && !onlyConfiguresMount(resourceType)
}

var onlyConfiguresMount = regexp.MustCompile(`^vault_(alicloud|mongodbatlas|os)_secret_backend$`).MatchString

var namedAsMountOrStore = regexp.MustCompile(
	`^(vault_(mount|audit|auth_backend|\w+_(auth|secret)_backend|database_secrets_mount)|` +
		`aws_cloudfront_key_value_store|aws_cloudfrontkeyvaluestore_\w+)$`,
).MatchString

// unreachable returns why an import block cannot reach the object, if it cannot.
func (s *plannedCreate) unreachable() error {
	if strings.HasPrefix(s.addr.Type, "vault_") && s.configures("namespace") {
		return errors.New("it sets a namespace, which an import takes only from TERRAFORM_VAULT_NAMESPACE_IMPORT")
	}
	return nil
}

// ownRegion returns the region of an AWS resource that sets one itself.
func (s *plannedCreate) ownRegion() attr.Value {
	if strings.HasPrefix(s.addr.Type, "aws_") && s.configures("region") {
		return s.planned.Get("region")
	}
	return attr.Value{}
}

// locate adds the resource's region to an ID, if the resource sets a region itself.
func (s *plannedCreate) locate(id string) string {
	region := s.ownRegion().Text()
	if region != "" && !strings.HasPrefix(id, "arn:") && !strings.HasSuffix(id, "@"+region) {
		return id + "@" + region
	}
	return id
}

// defaultSettings holds the provider settings that templates need, and that are
// often left to the environment.
var defaultSettings = map[string]struct{ name, variable, fallback string }{
	"azurerm":    {name: "subscription_id", variable: "ARM_SUBSCRIPTION_ID"},
	"google":     {name: "project", variable: "GOOGLE_PROJECT"},
	"postgresql": {name: "database", variable: "PGDATABASE", fallback: "postgres"},
}

// unreadSecrets holds the secrets that an import omits, and the arguments with which the data source of the
// same name reads them.
var unreadSecrets = map[string]struct {
	attribute string
	arguments []string
}{
	"vault_kv_secret_v2": {"data_json", []string{"mount", "name"}},
}

type providerFacts struct {
	value attr.Value
	err   error
}

// providerValue returns the value of `provider` in a template.
func providerValue(ctx context.Context, pass *detect.Pass, s *plannedCreate) (attr.Value, error) {
	type key struct{ addrs.ProviderConfig }
	provider := pass.ProviderOf(s.addr)
	facts := detect.Memo(pass, key{provider}, func() providerFacts { return describeProvider(ctx, pass, provider) })
	if region := s.ownRegion(); !region.IsNull() {
		facts.value = facts.value.With("region", region)
	}
	return facts.value, facts.err
}

func describeProvider(ctx context.Context, pass *detect.Pass, provider addrs.ProviderConfig) providerFacts {
	settings := pass.Provider(provider).Settings
	if d, ok := defaultSettings[provider.Type]; ok && settings.Get(d.name).IsNull() {
		settings = settings.With(d.name, attr.Value{})
		if text := cmp.Or(pass.Getenv(d.variable), d.fallback); text != "" {
			settings = settings.With(d.name, attr.String(text))
		}
	}
	if provider.Type != "aws" {
		return providerFacts{value: settings}
	}
	client, err := pass.AWS(ctx, provider)
	if err != nil {
		return providerFacts{settings, fmt.Errorf("its ID needs the AWS account: %w", err)}
	}
	caller, err := client.Identity(ctx)
	if err != nil {
		return providerFacts{settings, fmt.Errorf("its ID needs the AWS account: %w", err)}
	}
	suffix := "amazonaws.com"
	if caller.Partition == "aws-cn" {
		suffix += ".cn"
	}
	for name, text := range map[string]string{
		"account_id": caller.Account, "partition": caller.Partition, "region": caller.Region, "dns_suffix": suffix,
	} {
		settings = settings.With(name, attr.String(text))
	}
	return providerFacts{value: settings}
}
