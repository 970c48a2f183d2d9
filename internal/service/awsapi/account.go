package awsapi

import (
	"context"
	"errors"
	"slices"

	"tfrepair/internal/attr"
)

// LimitsAccounts reports whether a provider with these settings refuses to work in some account.
func LimitsAccounts(settings attr.Value) bool {
	return !settings.Get("allowed_account_ids").IsEmpty() ||
		!settings.Get("forbidden_account_ids").IsEmpty() && learnsAccount(settings)
}

func learnsAccount(settings attr.Value) bool {
	return !settings.Get("skip_credentials_validation").True() || !settings.Get("skip_requesting_account_id").True()
}

// admit returns an error if the provider would refuse an account.
func (p provider) admit(account string) error {
	allowed, why := p.settings.Get("allowed_account_ids").Texts(), ""
	switch {
	case !LimitsAccounts(p.settings):
		return nil
	case !learnsAccount(p.settings):
		why = "with skip_requesting_account_id the account is unknown, so it is never in allowed_account_ids"
	case slices.Contains(p.settings.Get("forbidden_account_ids").Texts(), account):
		why = "account " + account + " is in forbidden_account_ids"
	case len(allowed) > 0 && !slices.Contains(allowed, account):
		why = "account " + account + " is not in allowed_account_ids"
	default:
		return nil
	}
	return &Refusal{Reason: ErrAccountForbidden, Message: why}
}

// checkAccount prevents reads from an account that the provider would refuse. Their results would be mistaken
// for the content of the right account.
func (c *Client) checkAccount(ctx context.Context) error {
	if !LimitsAccounts(c.provider.settings) {
		return nil
	}
	c.accountMu.Lock()
	defer c.accountMu.Unlock()
	if c.accountChecked {
		return c.accountErr
	}
	_, err := c.Identity(ctx)
	c.accountChecked, c.accountErr = ctx.Err() == nil, asPrecondition(err)
	return c.accountErr
}

// asPrecondition is for the error of a call that only prepares another call. It makes sure that the error is
// not mistaken for the answer to that other call.
func asPrecondition(err error) error {
	r, ok := errors.AsType[*Refusal](err)
	if ok && (errors.Is(r, ErrDenied) || errors.Is(r, ErrNotFound) || errors.Is(r, ErrNotReady)) {
		r.Reason = ErrFailed
	}
	return err
}

// withoutSTS returns an error if the account must be checked, but STS must not be asked.
func (c *Client) withoutSTS() error {
	p := c.provider
	switch {
	case !LimitsAccounts(p.settings) || !p.settings.Get("skip_credentials_validation").True():
		return nil
	case !learnsAccount(p.settings):
		return p.admit("")
	case p.configuredEndpoint("iam") != "" && p.sts(c.config).Options().BaseEndpoint == nil:
		// The provider asks the configured IAM endpoint, which may only imitate AWS. Its keys must not be sent
		// to the real STS.
		return &UnreproducibleError{Setting: "endpoints.sts", Why: "is needed to check the account, and is not set"}
	}
	return nil
}
