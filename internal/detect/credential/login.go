package credential

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"time"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/parallel"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/words"
)

// loginMargin is the least time that a login should have left when an apply starts.
const loginMargin = 10 * time.Minute

// A loginFault is the problem with one provider configuration's login.
// Configurations with equal faults share a login, and so share a finding.
type loginFault struct {
	severity        detect.Severity
	title           string
	problem         string // what is wrong
	said            string // the service's words, or ""
	advice          string
	symptoms        *regexp.Regexp // the errors that the fault explains; nil stands for detect.RefusesLogin
	couldNotBeAsked error
}

func checkLogins(ctx context.Context, pass *detect.Pass) ([]detect.Finding, error) {
	s := loadCredentials(ctx, pass)
	providers := lists.Where(s.sortedProviders(), func(p *provider) bool { return !s.lacksCredential(p) && s.needs(p) })
	faults := parallel.Map(providers, detect.MaxConcurrent, func(p *provider) loginFault { return s.login(ctx, p) })

	findings := s.backendLogin()
	var order []loginFault
	sharing := map[loginFault][]*provider{}
	for i, p := range providers {
		switch fault, misread := faults[i], s.findMisreadTokens(ctx, p); {
		case len(misread) > 0:
			findings = append(findings, misread...)
		case fault.couldNotBeAsked != nil:
			f := detect.NotChecked("login:"+p.address.String(),
				"the login of provider "+p.address.String(), fault.couldNotBeAsked)
			f.Severity = min(f.Severity, fault.severity)
			findings = append(findings, f)
		case fault.problem != "":
			if sharing[fault] == nil {
				order = append(order, fault)
			}
			sharing[fault] = append(sharing[fault], p)
		}
	}
	for _, fault := range order {
		findings = append(findings, s.loginFinding(fault, sharing[fault]))
	}
	return findings, ctx.Err()
}

// login checks a provider's login with its service, once.
func (s *credentialIndex) login(ctx context.Context, p *provider) loginFault {
	type key struct{ *provider }
	return detect.Memo(s.Pass, key{p}, func() loginFault {
		if s.LoginElsewhere(p.address) != nil {
			return s.refusedLogin(p) // tfrepair cannot test this login, so the plan's errors decide
		}
		switch p.address.Type {
		case "vault":
			return s.vaultLogin(ctx, p)
		case "aws":
			return s.awsLogin(ctx, p)
		case "kubernetes", "helm":
			return s.kubeLogin(ctx, p)
		}
		return s.refusedLogin(p)
	})
}

// needs reports whether the plan or its apply logs in through the provider.
func (s *credentialIndex) needs(p *provider) bool { return len(p.planned) > 0 || len(p.errors) > 0 }

// provedByPlan reports whether the provider has just read an object without an error.
func (s *credentialIndex) provedByPlan(p *provider) bool {
	return !s.Plan.Saved && len(p.errors) == 0 && len(s.read(p)) > 0
}

func (s *credentialIndex) loginFinding(fault loginFault, providers []*provider) detect.Finding {
	f := detect.Finding{
		Subject: providers[0].address.String(), Location: s.Provider(providers[0].address).Location,
		Severity: fault.severity, Title: fault.title, Advice: fault.advice,
	}
	if fault.said != "" {
		f.Evidence = append(f.Evidence, fault.said)
	}
	var addresses []addrs.ProviderConfig
	for _, p := range providers {
		addresses = append(addresses, p.address)
		f.Evidence = append(f.Evidence, slices.Concat(s.supplyEvidence(p), s.kubeLoginEvidence(p, fault))...)
	}
	f.Evidence = append(f.Evidence, "this is the login of "+providersOf(addresses))
	if fault.severity < detect.Error {
		f.Summary = fault.problem + ", so an apply may fail before it finishes"
		return f
	}

	matches := detect.RefusesLogin
	if fault.symptoms != nil {
		matches = func(d tfdiags.Diagnostic) bool { return fault.symptoms.MatchString(d.Text()) }
	}
	f.Summary = fault.problem + ", so apply will fail"
	for _, p := range providers {
		if failures := p.errors.Where(matches); len(failures) > 0 {
			f.Summary = fault.problem + ", so no plan can run"
			f.Evidence = append(f.Evidence, "the plan fails at "+quote(p, failures))
		}
		f.Covers = slices.Concat(f.Covers, detect.AddressesOf(p.objects), p.planned)
	}
	f.Explains = func(d tfdiags.Diagnostic) bool { return matches(d) && slices.Contains(addresses, s.blamed(d)) }
	return f
}

// endsSoon returns the fault of a working login that expires too soon, or the zero fault.
func endsSoon(what string, left time.Duration, advice string) loginFault {
	if left > loginMargin {
		return loginFault{}
	}
	return loginFault{
		severity: detect.Warning, title: "Login about to expire",
		problem: fmt.Sprintf("%s expires in %s", what, words.About(left)), advice: advice,
	}
}
