package awsapi

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tfrepair/internal/attr"
)

// An UnreproducibleError says why tfrepair cannot call AWS as the provider does.
type UnreproducibleError struct {
	Setting    string // the argument or environment variable that prevents it
	Why        string
	AfterApply bool // its value is known only after apply
}

func (e *UnreproducibleError) Error() string {
	return "cannot call AWS as the provider does: " + e.Setting + " " + e.Why
}

// A provider is an aws provider block and the environment that it runs in.
type provider struct {
	settings attr.Value
	getenv   func(string) string
}

// decisiveArguments decide the identity or the endpoint. Other arguments, such as
// default_tags, may be unknown without harm.
var decisiveArguments = []string{
	"access_key", "secret_key", "token", "profile", "region", "sts_region",
	"assume_role", "assume_role_with_web_identity",
	"shared_config_files", "shared_credentials_files",
	"skip_metadata_api_check", "ec2_metadata_service_endpoint", "ec2_metadata_service_endpoint_mode",
	"http_proxy", "https_proxy", "no_proxy", "insecure", "custom_ca_bundle",
	"use_fips_endpoint", "use_dualstack_endpoint", "endpoints", "allowed_account_ids", "forbidden_account_ids",
}

// The SDK reads the process's environment, and the root's may differ from it,
// as under Terragrunt. These lists say which differences matter.
var (
	// An option can override these, but nothing can unset them.
	overridableVariables = []string{
		"AWS_PROFILE", "AWS_DEFAULT_PROFILE", "AWS_REGION", "AWS_DEFAULT_REGION",
		"AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE",
		"AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_STS", "AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL_DYNAMODB",
		"AWS_ENDPOINT_URL_CLOUDFRONT", "AWS_ENDPOINT_URL_CLOUDFRONT_KEYVALUESTORE",
	}
	// These must agree.
	fixedVariables = []string{
		"AWS_IGNORE_CONFIGURED_ENDPOINT_URLS", "AWS_USE_FIPS_ENDPOINT", "AWS_USE_DUALSTACK_ENDPOINT",
	}
	// These must agree when the SDK is left to search for credentials.
	chainVariables = []string{
		"AWS_ACCESS_KEY_ID", "AWS_ACCESS_KEY", "AWS_SECRET_ACCESS_KEY", "AWS_SECRET_KEY", "AWS_SESSION_TOKEN",
		"AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_ROLE_ARN", "AWS_ROLE_SESSION_NAME",
		"AWS_CONTAINER_CREDENTIALS_FULL_URI", "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI",
		"AWS_CONTAINER_AUTHORIZATION_TOKEN", "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE",
		"AWS_EC2_METADATA_DISABLED", "AWS_EC2_METADATA_SERVICE_ENDPOINT", "AWS_EC2_METADATA_SERVICE_ENDPOINT_MODE",
	}
)

func (p provider) reproducible() error {
	for _, name := range decisiveArguments {
		if p.settings.Get(name).HasUnknown() {
			return &UnreproducibleError{Setting: name, Why: "is known only after apply", AfterApply: true}
		}
	}
	mustAgree := slices.Clone(fixedVariables)
	for _, name := range overridableVariables {
		if p.getenv(name) == "" {
			mustAgree = append(mustAgree, name)
		}
	}
	if _, static := p.staticKeys(); !static {
		mustAgree = append(mustAgree, chainVariables...)
		if p.getenv("AWS_WEB_IDENTITY_TOKEN_FILE") != "" {
			// A profile given as an option would override the token. A profile in the environment does not.
			mustAgree = append(mustAgree, "AWS_PROFILE", "AWS_DEFAULT_PROFILE")
		}
		if p.configuredEndpoint("sso") != "" {
			return &UnreproducibleError{Setting: "endpoints.sso", Why: "is not supported"}
		}
	}
	if i := slices.IndexFunc(mustAgree, p.differs); i >= 0 {
		return &UnreproducibleError{
			Setting: mustAgree[i], Why: "differs between Terraform's environment and tfrepair's",
		}
	}
	return nil
}

func (p provider) differs(variable string) bool { return p.getenv(variable) != os.Getenv(variable) }

// text returns an argument, or else the first of the variables that is set.
func (p provider) text(argument string, variables ...string) string {
	return cmp.Or(p.settings.Get(argument).Text(), p.env(variables...))
}

func (p provider) env(variables ...string) string {
	for _, name := range variables {
		if value := p.getenv(name); value != "" {
			return value
		}
	}
	return ""
}

// blocks returns the nested blocks of one name. The s3 backend has the same
// settings as single objects.
func (p provider) blocks(name string) []attr.Value {
	v := p.settings.Get(name)
	if v.Kind() == attr.KindObject {
		return []attr.Value{v}
	}
	return v.Items()
}

// path expands a file name as the provider does: variables, then ~.
func (p provider) path(name string) string {
	name = os.Expand(name, p.getenv)
	if name == "~" || strings.HasPrefix(filepath.ToSlash(name), "~/") {
		return filepath.Join(p.env("HOME", "USERPROFILE"), name[1:])
	}
	if name == "" || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(p.getenv("PWD"), name)
}

// files returns the paths in a list argument, or else the one in a variable,
// or else the file of that name in ~/.aws.
func (p provider) files(argument, variable, standard string) []string {
	names := p.settings.Get(argument).Texts()
	if len(names) == 0 {
		names = []string{cmp.Or(p.getenv(variable), "~/.aws/"+standard)}
	}
	for i, name := range names {
		names[i] = p.path(name)
	}
	return names
}

// optional is the SDK's form of a string that may be left out.
func optional(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}
