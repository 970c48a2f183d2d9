package credential

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/service/kubeapi"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

var kubeSymptoms = regexp.MustCompile(`(?i)unauthorized|provide credentials|must be logged in|invalid credentials|` +
	`system:anonymous|getting credentials|cluster unreachable|tls: (expired|bad|unknown) certificate`)

// kubeLogin asks the cluster, because the plan may not show an invalid login. A plan that
// only creates sends no request, and the helm provider treats a release that it cannot read
// as deleted. Providers that use the same cluster share the fault.
func (s *credentialIndex) kubeLogin(ctx context.Context, p *provider) loginFault {
	dropped := p.address.Type == "helm" && slices.ContainsFunc(p.objects, s.dropped)
	supplied := len(p.credentials)+len(s.suppliedTo(p)) > 0
	switch {
	case s.provedByPlan(p) && !dropped:
		return loginFault{}
	case supplied && slices.ContainsFunc(p.errors, detect.RefusesLogin):
		return loginFault{} // token-expired traces the refusal to the resource
	}
	cluster, err := s.Cluster(ctx, p.address)
	if err == nil {
		if err = cluster.CheckLogin(ctx); err == nil || kubeapi.IsForbidden(err) {
			err = s.readDroppedReleases(ctx, p)
		}
	}
	fault := loginFault{severity: detect.Error, symptoms: kubeSymptoms}
	const leaveState = " Leave the state as it is: the helm provider may plan to create a release that it cannot read."
	switch {
	case err == nil, errors.Is(err, detect.ErrAfterApply):
		return loginFault{}
	case kubeapi.IsForbidden(err):
		fault.title = "Permission denied"
		fault.problem = fmt.Sprintf("provider %s may not read Helm's records of its releases", p.address)
		fault.advice = "Log in with an identity that may list those records, or grant that permission."
	case kubeapi.RefusesLogin(err):
		fault.problem = fmt.Sprintf("the cluster at %s refuses the login", cluster.Server())
		fault.advice = "Log in to the cluster again, or give the provider a working credential. " +
			"Also check that this is the right cluster."
	case errors.Is(err, kubeapi.ErrPlugin):
		fault.title, fault.problem = "Login failed", "the command that logs in to the cluster fails"
		fault.advice = "Make that command work in this shell. It often needs a new login to your cloud."
	case dropped && (cluster != nil || errors.Is(err, kubeapi.ErrUnconfigured)):
		fault.title, fault.problem = "Cluster not reached", fmt.Sprintf("provider %s cannot reach a cluster", p.address)
		fault.advice = "Check the provider's kubernetes settings, and your network connection to that cluster."
	default:
		return s.refusedLogin(p) // the rules that need the cluster report that it cannot be reached
	}
	fault.said = err.Error()
	if grant := s.pendingGrant(p); grant != nil && len(p.errors) == 0 && !dropped {
		fault.severity = detect.Warning
		fault.advice = fmt.Sprintf("The apply will first %s %s, which may grant this login its access. If that "+
			"resource is for another identity, repair the login before you apply. %s",
			grant.Action, grant.Address, fault.advice)
		return fault
	}
	if slices.ContainsFunc(s.sortedProviders(), func(other *provider) bool { return other.address.Type == "helm" }) {
		fault.advice += leaveState
	}
	return fault
}

// grantsAccess matches the resource types that can give an identity access to a cluster, or to its login command.
var grantsAccess = regexp.MustCompile(`^aws_eks_(access_|identity_provider_config)|^aws_iam_role(_policy\w*)?$|` +
	`^google_\w+_iam_(member|binding)$|^azurerm_role_assignment$`)

// pendingGrant returns a planned change that may grant the provider its access, and on
// which every change of the provider depends. It returns nil if there is none.
func (s *credentialIndex) pendingGrant(p *provider) *tfplan.Change {
	changes := s.Plan.Active()
	grants := lists.Where(changes, func(c *tfplan.Change) bool {
		writes := c.Action.Creates() || c.Action == tfplan.Update
		// On EKS, the ConfigMap aws-auth lists the identities. Another configuration of the provider may write it.
		isAuthMap := c.After().Get("metadata", "0", "name").Text() == "aws-auth"
		return writes && s.ProviderOf(c.Address) != p.address &&
			(grantsAccess.MatchString(c.Address.Type) || isAuthMap)
	})
	own := lists.Where(changes, func(c *tfplan.Change) bool { return s.ProviderOf(c.Address) == p.address })
	for _, grant := range grants {
		waits := s.DependsOn([]addrs.Address{grant.Address})
		if len(own) > 0 && !slices.ContainsFunc(own, func(c *tfplan.Change) bool { return !waits(c.Address) }) {
			return grant
		}
	}
	return nil
}

// readDroppedReleases repeats the reads after which the helm provider treated releases as deleted.
func (s *credentialIndex) readDroppedReleases(ctx context.Context, p *provider) error {
	for _, o := range lists.Where(p.objects, s.dropped) {
		ref, ok := kubeapi.RefOf(o.address.Type, s.Plan.Drifted(o.address).Before())
		if !ok || !ref.IsRelease() {
			continue
		}
		_, err := s.Revisions(ctx, o.address, ref)
		if err != nil && !errors.Is(err, kubeapi.ErrDriver) && !errors.Is(err, kubeapi.ErrUnknownSetting) {
			return err
		}
	}
	return nil
}

// kubeLoginEvidence names the possible sources of a login. They are not part of the
// fault, so that providers with different settings can share one fault.
func (s *credentialIndex) kubeLoginEvidence(p *provider, fault loginFault) []string {
	sources := s.loginSources(p)
	if fault.symptoms != kubeSymptoms || len(sources) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("the credentials of provider %s may come from %s", p.address, words.And(sources))}
}
