package credential

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/service/awsapi"
	"tfrepair/internal/terraform/tfdiags"
)

var awsSymptoms = regexp.MustCompile(`ExpiredToken|InvalidClientTokenId|InvalidAccessKeyId|SignatureDoesNotMatch|` +
	`UnrecognizedClientException|(?i:no valid credential sources)|cached SSO token|Cannot assume IAM Role|` +
	`failed to get shared config profile|^Invalid provider configuration.*/aws"|` + accountRefused)

const (
	accountRefused     = "AWS account ID not allowed"
	wrongAccount       = "Wrong AWS account"
	wrongAccountAdvice = "Log in to the account that this configuration is for. " +
		"Change allowed_account_ids or forbidden_account_ids only if the list itself is wrong."
)

func (s *credentialIndex) awsLogin(ctx context.Context, p *provider) loginFault {
	settings := s.Provider(p.address).Settings
	complains := slices.ContainsFunc(p.errors, func(d tfdiags.Diagnostic) bool {
		return awsSymptoms.MatchString(d.Text())
	})
	validates := !settings.Get("skip_credentials_validation").True()
	session := cmp.Or(s.Getenv("AWS_CREDENTIAL_EXPIRATION"), s.Getenv("AWS_SESSION_EXPIRATION")) != ""
	switch {
	case complains:
	case validates && !s.Plan.Saved && len(p.errors) == 0 && !session:
		return loginFault{} // the provider has just asked STS the same question
	case s.Plan.Saved && awsapi.LimitsAccounts(settings): // the apply will check the account again
	case !validates && !s.namesSTS(settings):
		return loginFault{} // the keys may be for an AWS-compatible service, which has no STS
	}

	var identity awsapi.Identity
	client, err := s.AWS(ctx, p.address)
	if err == nil {
		identity, err = client.Identity(ctx)
	}
	source, advice := s.awsSource(settings)
	fault := loginFault{severity: detect.Error, advice: advice, symptoms: awsSymptoms}
	if refusal, ok := errors.AsType[*awsapi.Refusal](err); ok {
		fault.said = refusal.Said()
	}
	switch {
	case err == nil && identity.Expires.IsZero():
		return loginFault{}
	case err == nil:
		return endsSoon("the AWS session of "+identity.ARN, identity.Expires.Sub(s.Now), advice)
	case errors.Is(err, awsapi.ErrNoCredentials):
		fault.title, fault.problem = "Not logged in", "no AWS credentials are found in "+source
	case errors.Is(err, awsapi.ErrCredentialsExpired):
		fault.title, fault.problem = "Login expired", "the AWS credentials in "+source+" have expired"
	case errors.Is(err, awsapi.ErrCredentialsInvalid):
		fault.problem = "AWS does not accept the credentials in " + source
	case errors.Is(err, awsapi.ErrRoleRefused):
		fault.problem = "the AWS credentials in " + source + " may not assume the provider's role"
		fault.advice = "See who you are with `aws sts get-caller-identity`. " +
			"Log in with an identity that the role trusts, or add your identity to its trust policy."
	case errors.Is(err, awsapi.ErrAccountForbidden):
		fault.title, fault.advice = wrongAccount, wrongAccountAdvice
		fault.problem = "the provider refuses the AWS account that it reaches with " + source
	case complains:
		fault.problem, fault.said = "the provider cannot log in to AWS with "+source, ""
	case !validates || s.provedByPlan(p):
		return loginFault{severity: detect.Info, couldNotBeAsked: err}
	default:
		return loginFault{severity: detect.Warning, couldNotBeAsked: err}
	}
	return fault
}

func (s *credentialIndex) namesSTS(settings attr.Value) bool {
	endpoint := settings.Get("endpoints", "0", "sts").Text()
	return cmp.Or(endpoint, s.Getenv("AWS_ENDPOINT_URL_STS"), s.Getenv("AWS_ENDPOINT_URL")) != ""
}

// awsSource says where a provider or a backend with these settings gets its
// credentials, and how to renew them.
func (s *credentialIndex) awsSource(settings attr.Value) (source, advice string) {
	profile := settings.Get("profile").Text()
	switch {
	case !settings.Get("access_key").IsEmpty():
		return "the access_key argument", "Give access_key, secret_key and token new values."
	case profile == "" && s.Getenv("AWS_ACCESS_KEY_ID") != "":
		return "the environment", "Export fresh AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_SESSION_TOKEN, or " +
			"unset all three to use a profile."
	}
	profile = cmp.Or(profile, s.Getenv("AWS_PROFILE"), "default")
	return fmt.Sprintf("profile %q", profile),
		fmt.Sprintf("Log in again with `aws sso login --profile %[1]s`, or give the profile new keys with `aws "+
			"configure --profile %[1]s`.", profile)
}

// backendLogin reports an S3 backend's refused login, which stops a plan before any provider starts.
func (s *credentialIndex) backendLogin() []detect.Finding {
	if !s.OpenBackend().Traits().LogsInToAWS || !s.Plan.Missing || s.StateErr == nil {
		return nil
	}
	refused := func(d tfdiags.Diagnostic) bool { return s.Blamed(d).Type == "" && awsSymptoms.MatchString(d.Text()) }
	errs := s.Plan.Diagnostics.Errors().Where(refused)
	if len(errs) == 0 {
		return nil
	}
	source, advice := s.awsSource(s.S3Backend().Login())
	finding := detect.Finding{
		Subject: "backend", Severity: detect.Error, Advice: advice, Explains: refused,
		Summary:  "the S3 backend cannot log in to AWS with " + source + ", so the state cannot be read",
		Evidence: []string{errs.String()},
	}
	if len(errs.Mentioning(accountRefused)) > 0 {
		finding.Title, finding.Advice = wrongAccount, wrongAccountAdvice
		finding.Summary = "the S3 backend refuses the AWS account that it reaches with " + source +
			", so the state cannot be read"
	}
	return []detect.Finding{finding}
}
