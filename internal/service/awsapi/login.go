package awsapi

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	ststypes "github.com/aws/aws-sdk-go-v2/service/sts/types"

	"tfrepair/internal/attr"
)

// staticKeys returns the keys that the provider uses without searching: the keys in its block, or else the keys
// in the environment unless the block names a profile.
func (p provider) staticKeys() (sdk.Credentials, bool) {
	keys := sdk.Credentials{
		AccessKeyID: p.text("access_key"), SecretAccessKey: p.text("secret_key"), SessionToken: p.text("token"),
	}
	if keys != (sdk.Credentials{}) {
		return keys, true
	}
	keys = p.environmentKeys()
	if !keys.HasKeys() || p.text("profile") != "" {
		return sdk.Credentials{}, false
	}
	// The tools that export a session say when it ends. AWS is left to enforce that time (CanExpire stays
	// false), since the variable may outlive its keys.
	end, err := time.Parse(time.RFC3339, p.env("AWS_CREDENTIAL_EXPIRATION", "AWS_SESSION_EXPIRATION"))
	if err == nil && keys.SessionToken != "" {
		keys.Expires = end
	}
	return keys, true
}

func (p provider) environmentKeys() sdk.Credentials {
	return sdk.Credentials{
		AccessKeyID:     p.env("AWS_ACCESS_KEY_ID", "AWS_ACCESS_KEY"),
		SecretAccessKey: p.env("AWS_SECRET_ACCESS_KEY", "AWS_SECRET_KEY"),
		SessionToken:    p.env("AWS_SESSION_TOKEN"),
	}
}

// loginOptions say where the first credentials come from, before any role.
func (p provider) loginOptions() []option {
	options := []option{
		config.WithSharedConfigFiles(p.files("shared_config_files", "AWS_CONFIG_FILE", "config")),
		config.WithSharedCredentialsFiles(
			p.files("shared_credentials_files", "AWS_SHARED_CREDENTIALS_FILE", "credentials")),
		config.WithEC2IMDSEndpoint(
			p.text("ec2_metadata_service_endpoint", "AWS_EC2_METADATA_SERVICE_ENDPOINT", "AWS_METADATA_URL")),
		// A role that a profile assumes goes through the provider's STS endpoint too.
		config.WithAssumeRoleCredentialOptions(func(o *stscreds.AssumeRoleOptions) {
			o.Client = redirectedSTS{roles: o.Client, redirect: p.stsOptions}
		}),
		config.WithWebIdentityRoleCredentialOptions(func(o *stscreds.WebIdentityRoleOptions) {
			o.Client = redirectedSTS{webRoles: o.Client, redirect: p.stsOptions}
		}),
	}
	if p.text("profile") != "" || p.differs("AWS_PROFILE") || p.differs("AWS_DEFAULT_PROFILE") {
		options = append(options,
			config.WithSharedConfigProfile(p.text("profile", "AWS_PROFILE", "AWS_DEFAULT_PROFILE")))
	}
	if keys, ok := p.staticKeys(); ok {
		options = append(options, config.WithCredentialsProvider(credentials.StaticCredentialsProvider{Value: keys}))
	}
	if p.settings.Get("skip_metadata_api_check").True() {
		options = append(options, config.WithEC2IMDSClientEnableState(imds.ClientDisabled))
	}
	if strings.EqualFold(p.text("ec2_metadata_service_endpoint_mode"), "IPv6") {
		options = append(options, config.WithEC2IMDSEndpointMode(imds.EndpointModeStateIPv6))
	}
	return options
}

// assumeRoles returns the credentials at the end of the block's chain of roles.
func (p provider) assumeRoles(cfg sdk.Config) (sdk.CredentialsProvider, error) {
	for _, block := range p.blocks("assume_role_with_web_identity") {
		duration, err := sessionDuration(block)
		if err != nil {
			return nil, err
		}
		inline := cmp.Or(block.Get("web_identity_token").Text(), p.getenv("TF_AWS_WEB_IDENTITY_TOKEN"))
		var token stscreds.IdentityTokenRetriever = inlineToken(inline)
		if token == inlineToken("") {
			file := cmp.Or(block.Get("web_identity_token_file").Text(), p.getenv("AWS_WEB_IDENTITY_TOKEN_FILE"))
			token = stscreds.IdentityTokenFile(p.path(file))
		}
		role := cmp.Or(block.Get("role_arn").Text(), p.getenv("AWS_ROLE_ARN"))
		configure := func(o *stscreds.WebIdentityRoleOptions) {
			o.RoleSessionName = cmp.Or(block.Get("session_name").Text(), p.getenv("AWS_ROLE_SESSION_NAME"))
			o.Duration = duration
			o.Policy, o.PolicyARNs = sessionPolicies(block)
		}
		login := stscreds.NewWebIdentityRoleProvider(p.sts(cfg), role, token, configure)
		cfg.Credentials = sdk.NewCredentialsCache(login)
	}
	for _, block := range p.blocks("assume_role") {
		role := block.Get("role_arn").Text()
		if role == "" {
			continue // how a module makes the role optional
		}
		duration, err := sessionDuration(block)
		if err != nil {
			return nil, err
		}
		configure := func(o *stscreds.AssumeRoleOptions) {
			o.RoleSessionName = block.Get("session_name").Text()
			o.Duration = duration
			o.ExternalID = optional(block.Get("external_id").Text())
			o.SourceIdentity = optional(block.Get("source_identity").Text())
			o.Policy, o.PolicyARNs = sessionPolicies(block)
			o.TransitiveTagKeys = block.Get("transitive_tag_keys").Texts()
			for _, key := range block.Get("tags").Keys() {
				o.Tags = append(o.Tags, ststypes.Tag{Key: &key, Value: new(block.Get("tags", key).Text())})
			}
		}
		cfg.Credentials = sdk.NewCredentialsCache(stscreds.NewAssumeRoleProvider(p.sts(cfg), role, configure))
	}
	return cfg.Credentials, nil
}

func sessionDuration(block attr.Value) (time.Duration, error) {
	duration, err := time.ParseDuration(cmp.Or(block.Get("duration").Text(), "0"))
	if err != nil {
		return 0, &UnreproducibleError{Setting: "the role's duration", Why: `is not a duration such as "1h"`}
	}
	return duration, nil
}

func sessionPolicies(block attr.Value) (inline *string, managed []ststypes.PolicyDescriptorType) {
	for _, arn := range block.Get("policy_arns").Texts() {
		managed = append(managed, ststypes.PolicyDescriptorType{Arn: &arn})
	}
	return optional(block.Get("policy").Text()), managed
}

func (p provider) sts(cfg sdk.Config) *sts.Client {
	return sts.NewFromConfig(globalConfig(cfg), p.stsOptions)
}

// stsOptions decide more than whether STS can be reached: the endpoint that issues a session
// token decides whether the data plane accepts it.
func (p provider) stsOptions(o *sts.Options) {
	o.Region = cmp.Or(p.text("sts_region"), o.Region)
	p.route(sts.ServiceID, &o.BaseEndpoint,
		&o.EndpointOptions.UseFIPSEndpoint, &o.EndpointOptions.UseDualStackEndpoint)
}

type inlineToken string

func (t inlineToken) GetIdentityToken() ([]byte, error) { return []byte(t), nil }

// redirectedSTS adds an option to the calls of a client that the SDK built.
type redirectedSTS struct {
	roles    stscreds.AssumeRoleAPIClient
	webRoles stscreds.AssumeRoleWithWebIdentityAPIClient
	redirect func(*sts.Options)
}

func (s redirectedSTS) AssumeRole(
	ctx context.Context, in *sts.AssumeRoleInput, options ...func(*sts.Options),
) (*sts.AssumeRoleOutput, error) {
	return s.roles.AssumeRole(ctx, in, append(slices.Clip(options), s.redirect)...)
}

func (s redirectedSTS) AssumeRoleWithWebIdentity(
	ctx context.Context, in *sts.AssumeRoleWithWebIdentityInput, options ...func(*sts.Options),
) (*sts.AssumeRoleWithWebIdentityOutput, error) {
	return s.webRoles.AssumeRoleWithWebIdentity(ctx, in, append(slices.Clip(options), s.redirect)...)
}
