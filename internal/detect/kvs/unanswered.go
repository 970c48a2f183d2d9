package kvs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/service/awsapi"
	"tfrepair/internal/terraform/addrs"
)

// findUnanswered reports the reads that failed, unless another finding explains the failure.
func findUnanswered(ctx context.Context, pass *detect.Pass) ([]detect.Finding, error) {
	var findings []detect.Finding
	add := func(s *store, provider addrs.ProviderConfig, what string, err error) {
		// If invalid credentials also fail the plan, that failure is the finding.
		if err != nil && (!pass.Plan.Failed() || !loginFailed(err)) {
			findings = append(findings, unanswered(s, provider, what, err))
		}
	}
	for _, s := range loadStores(ctx, pass) {
		if s.change != nil && !errors.Is(s.controlErr, awsapi.ErrNotFound) {
			provider := pass.ProviderOf(s.change.Address)
			if s.isNew {
				add(s, provider, "whether "+s.String()+" exists already", s.controlErr)
			} else if pass.Plan.Saved { // a new plan has just read the etag itself
				add(s, provider, "the etag of "+s.String(), s.controlErr)
			}
		}
		for _, v := range s.views {
			if s.gone(v) || errors.Is(v.err, awsapi.ErrTokenUnusable) {
				continue
			}
			failures := []error{v.err, v.getErr}
			if slices.ContainsFunc(v.writers, func(w *writer) bool { return w.exclusive() && w.writes() }) {
				failures = append(failures, v.listErr)
			}
			i := slices.IndexFunc(failures, func(err error) bool {
				return err != nil && !errors.Is(err, awsapi.ErrDenied)
			})
			if i >= 0 {
				add(s, v.provider, "the keys of "+s.String(), failures[i])
			}
		}
	}
	return findings, ctx.Err()
}

func loginFailed(err error) bool {
	reasons := []error{
		awsapi.ErrNoCredentials, awsapi.ErrCredentialsExpired, awsapi.ErrCredentialsInvalid, awsapi.ErrRoleRefused,
		awsapi.ErrAccountForbidden,
	}
	return slices.ContainsFunc(reasons, func(reason error) bool { return errors.Is(err, reason) })
}

// unanswered uses one subject for a cause that affects all of a provider's stores, so that the cause is reported once.
func unanswered(s *store, provider addrs.ProviderConfig, what string, err error) detect.Finding {
	refusal, asked := errors.AsType[*awsapi.Refusal](err)
	switch {
	case errors.Is(err, awsapi.ErrUnreachable) && asked && refusal.Host != "":
		f := detect.NotChecked(refusal.Host, "key-value stores: "+refusal.Host+" does not answer", err)
		f.Title, f.Address = "Host blocked or down", s.subject()
		f.Advice = fmt.Sprintf(`If a firewall or a proxy blocks %s, apply will hang on "Still creating...".`,
			refusal.Host)
		if strings.HasPrefix(refusal.Action, "cloudfront-keyvaluestore:") {
			f.Advice += " Allow *.cloudfront-kvs.global.api.aws, which a rule for *.amazonaws.com does not cover."
		}
		return f
	case loginFailed(err), !asked && !errors.Is(err, errBusy) && !errors.Is(err, detect.ErrAfterApply):
		f := detect.NotChecked("kvs/"+provider.String(), "the key-value stores of provider "+provider.String(), err)
		f.Address = s.subject() // login-invalid covers this address if it has found the cause
		return f
	}
	f := detect.NotChecked(s.subject().String()+"/live", what, err)
	f.Address = s.subject()
	if errors.Is(err, awsapi.ErrDenied) {
		f.Advice = "Terraform needs this permission too.\n" + statement([]string{refusal.Action}, "*")
	}
	return f
}
