package credential

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"time"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/words"
)

// Causes returns the family's causes for apply-failed, the most specific first.
func Causes() []detect.Cause {
	return []detect.Cause{
		{
			Doc: "**The Vault provider's child token expired.** The provider creates a child token, which lasts for " +
				"`max_lease_ttl_seconds` and is never renewed. An apply that takes longer fails, " +
				"although your login is valid.",
			Find: findEndedChildTokens,
		},
		{
			Doc: "**A provider's credential was refused, and a data source or a resource supplies it.** A plan " +
				"keeps the value that it read, so a short-lived token can expire before the apply ends. This is an " +
				"error if the plan still has the value that was refused.",
			Find: findOutlivedCredentials,
		},
	}
}

// A refusal is a provider with the errors in which its service refused it.
type refusal struct {
	*provider
	refused tfdiags.Diagnostics
}

// refusals groups errors by provider. It skips the providers whose credentials are
// invalid now, because the family's rules report those providers.
func (s *credentialIndex) refusals(ctx context.Context, errs tfdiags.Diagnostics) []refusal {
	var found []refusal
	for _, group := range lists.GroupBy(errs, s.blamed) {
		p := s.providers[s.blamed(group[0])]
		if p == nil || s.lacksCredential(p) || slices.ContainsFunc(p.errors, detect.RefusesLogin) {
			continue
		}
		if fault := s.login(ctx, p); fault.problem == "" || fault.severity < detect.Error {
			found = append(found, refusal{p, group})
		}
	}
	slices.SortFunc(found, func(a, b refusal) int { return compareProviders(a.provider, b.provider) })
	return found
}

// deniedInUse recognises a request that Vault refused after the provider had logged in.
func deniedInUse(d tfdiags.Diagnostic) bool {
	return d.Mentions("Code: 403") && d.Mentions("permission denied") &&
		!d.Mentions("failed to lookup token", "limited child token", "auth/token/lookup-self")
}

var quotedRequest = regexp.MustCompile(`URL: ([A-Z]+) \S+?/v1/([^\s?]+)(\?list=true)?`)

// tokenHadEnded reports whether a request was denied because the token had expired, and not
// because of a policy. Only newer servers say "invalid token". On older servers, the evidence
// is that the login's policies allow the request that was denied.
func (s *credentialIndex) tokenHadEnded(ctx context.Context, p *provider, d tfdiags.Diagnostic) bool {
	if d.Mentions("* invalid token") {
		return true
	}
	request := quotedRequest.FindStringSubmatch(d.Summary + " " + d.Detail)
	client, err := s.Vault(ctx, p.address)
	if request == nil || err != nil || d.Mentions("Namespace: ") {
		return false
	}
	method := request[1]
	if request[3] != "" {
		method = "LIST"
	}
	allowed, _ := client.May(ctx, method, request[2]) // without an answer, the token is not reported as expired
	return allowed
}

func findEndedChildTokens(ctx context.Context, pass *detect.Pass, errs tfdiags.Diagnostics) []detect.Finding {
	s := loadCredentials(ctx, pass)
	var findings []detect.Finding
	for _, r := range s.refusals(ctx, errs.Where(deniedInUse)) {
		if r.address.Type != "vault" || !s.makesChildToken(r.provider) {
			continue
		}
		r.refused = r.refused.Where(func(d tfdiags.Diagnostic) bool { return s.tokenHadEnded(ctx, r.provider, d) })
		if len(r.refused) == 0 {
			continue
		}
		ended, sign := "expired", "the provider had logged in by then"
		if len(r.refused.Mentioning("* invalid token")) == 0 {
			ended, sign = "probably expired", "your login may make that request, so its policies are not the cause "+
				"unless they have changed since; the provider had logged in"
		}
		findings = append(findings, detect.Finding{
			Subject: "child-token:" + r.address.String(), Location: s.Provider(r.address).Location,
			Severity: detect.Warning, Title: "Child token expired",
			Summary: fmt.Sprintf("the child token of provider %s %s during the run, "+
				"so Vault refused the later requests", r.address, ended),
			Evidence: []string{
				"the run failed at " + quote(r.provider, r.refused),
				sign + ", and uses a child token that it never renews",
				s.childTokenLife(r.provider),
			},
			Advice: "Apply again: each run gets a new child token. Set max_lease_ttl_seconds in the provider to " +
				"more than your longest apply takes, or set skip_child_token = true.\nIf the run was shorter than " +
				"that limit, your login expired, which also revoked the child token. Give the login a longer TTL.",
			Explains: detect.Explaining(r.refused...),
		})
	}
	return findings
}

const defaultChildTokenLife = 20 * time.Minute

// childTokenLife says how long the child token lasts, and which setting decides that.
func (s *credentialIndex) childTokenLife(p *provider) string {
	const argument, variable = "max_lease_ttl_seconds", "TERRAFORM_VAULT_MAX_TTL"
	setting := s.Provider(p.address).Settings.Get(argument)
	if seconds, _ := setting.Int(); seconds != 0 || setting.IsUnknown() {
		return fmt.Sprintf("that token lasts for %s, which is %s", argument, setting)
	}
	if seconds, err := strconv.Atoi(s.Getenv(variable)); err == nil {
		return fmt.Sprintf("that token lasts for %s, which %s sets to %d", argument, variable, seconds)
	}
	return fmt.Sprintf("that token lasts for %s, which is %s by default", argument, words.About(defaultChildTokenLife))
}
