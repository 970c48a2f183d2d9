package awsapi

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/aws/aws-sdk-go-v2/config"

	"tfrepair/internal/attr"
	"tfrepair/internal/scratch"
)

// An Engine says which program's s3 backend is meant, since they log in in
// different ways. The zero Engine is a current Terraform.
type Engine struct {
	OpenTofu bool
	// LegacyByDefault is set before 1.7, where use_legacy_workflow is true unless it is set.
	LegacyByDefault bool
	// OldSDK is set before 1.6, where keys from any source take precedence over the rest of a profile.
	OldSDK bool
}

// asProvider returns the provider that would log in as the backend does.
func (e Engine) asProvider(settings attr.Value, getenv func(string) string) provider {
	p := provider{nestFlatSettings(settings), e.asProviderVariables(getenv)}
	outranked := p.getenv("AWS_SHARED_CREDENTIALS_FILE") != "" || !settings.Get("shared_credentials_files").IsEmpty()
	if file := settings.Get("shared_credentials_file"); !file.IsEmpty() && (e.OldSDK || !outranked) {
		p.settings = p.settings.With("shared_credentials_files", attr.List(file))
	}
	if e.ignoresProfile(p) {
		p.settings = p.settings.With("profile", attr.Value{})
	}
	return p
}

func (e Engine) ignoresProfile(p provider) bool {
	ownKeys := p.text("access_key") != ""
	exported := p.environmentKeys()
	if e.OldSDK {
		return ownKeys || exported.HasKeys()
	}
	chosen := p.settings.Get("use_legacy_workflow")
	legacy := chosen.True() || chosen.IsNull() && e.LegacyByDefault
	return legacy && !ownKeys && exported.HasKeys()
}

// asProviderVariables gives the backend's variables the names that the provider reads.
func (e Engine) asProviderVariables(getenv func(string) string) func(string) string {
	return func(name string) string {
		switch {
		case name == "AWS_CONFIG_FILE" && !e.OldSDK:
			return cmp.Or(getenv("AWS_SHARED_CONFIG_FILE"), getenv(name))
		case name == "TF_AWS_WEB_IDENTITY_TOKEN" && e.OpenTofu:
			return getenv("AWS_WEB_IDENTITY_TOKEN")
		case strings.HasPrefix(name, "TF_AWS_"):
			return "" // only the provider reads these
		}
		return getenv(name)
	}
}

// nestFlatSettings moves the backend's older, flat settings to where the
// provider has them.
func nestFlatSettings(settings attr.Value) attr.Value {
	for flat, to := range map[string]attr.Path{
		"endpoint": {"endpoints", "s3"}, "dynamodb_endpoint": {"endpoints", "dynamodb"},
		"sts_endpoint": {"endpoints", "sts"}, "iam_endpoint": {"endpoints", "iam"},
		"role_arn": {"assume_role", "role_arn"}, "session_name": {"assume_role", "session_name"},
		"external_id": {"assume_role", "external_id"}, "assume_role_policy": {"assume_role", "policy"},
		"assume_role_policy_arns": {"assume_role", "policy_arns"}, "assume_role_tags": {"assume_role", "tags"},
		"assume_role_transitive_tag_keys": {"assume_role", "transitive_tag_keys"},
	} {
		if value := settings.Get(flat); !value.IsEmpty() && settings.Get(to...).IsEmpty() {
			settings = settings.With(to[0], settings.Get(to[0]).With(to[1], value))
		}
	}
	return settings
}

// Login returns the backend's settings as a provider block. It has a profile only
// if the engine uses that profile.
func (b Backend) Login() attr.Value { return b.provider.settings }

func (b Backend) connect(ctx context.Context) (*Client, error) {
	p := b.provider
	if _, static := p.staticKeys(); b.engine.OldSDK && !static {
		p.settings = p.withStoredKeys(ctx)
	}
	client, err := Connect(ctx, p.settings, p.getenv)
	if b.engine.OldSDK && errors.Is(err, ErrNoCredentials) {
		return p.connectPastAbsentProfile(ctx)
	}
	return client, err
}

// connectPastAbsentProfile goes on to the next source of credentials, as the old
// SDK does. The current SDK does that only for a profile that exists and is empty.
func (p provider) connectPastAbsentProfile(ctx context.Context) (*Client, error) {
	dir, err := scratch.New("")
	if err != nil {
		return nil, err
	}
	defer func() { _ = dir.Close() }()
	file, err := dir.WriteFile("config",
		[]byte("[profile "+p.text("profile", "AWS_PROFILE", "AWS_DEFAULT_PROFILE")+"]\n"))
	if err != nil {
		return nil, err
	}
	return Connect(ctx, p.settings.With("shared_config_files", attr.List(attr.String(file))), p.getenv)
}

// withStoredKeys puts the profile's keys from the credentials file into the
// settings, where they take precedence over a role or a web identity.
func (p provider) withStoredKeys(ctx context.Context) attr.Value {
	name := cmp.Or(p.text("profile", "AWS_PROFILE"), "default")
	profile, err := config.LoadSharedConfigProfile(ctx, name, func(o *config.LoadSharedConfigOptions) {
		o.ConfigFiles = []string{} // nil would mean the usual file
		o.CredentialsFiles = p.files("shared_credentials_files", "AWS_SHARED_CREDENTIALS_FILE", "credentials")
	})
	keys := profile.Credentials
	if err != nil || !keys.HasKeys() {
		return p.settings // the search goes on, and reports a file that cannot be read
	}
	return p.settings.With("access_key", attr.String(keys.AccessKeyID)).
		With("secret_key", attr.String(keys.SecretAccessKey).AsSensitive()).
		With("token", attr.String(keys.SessionToken).AsSensitive())
}
