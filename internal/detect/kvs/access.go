package kvs

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/service/awsapi"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
)

var accessDenied = detect.Rule{
	ID:       "kvs-access-denied",
	Title:    "Store access denied",
	Severity: detect.Error,
	Obscures: []detect.Family{detect.FamilyKVS},
	Doc: "The data plane of a key-value store refuses the identity that Terraform uses.\n\n" +
		"The provider reads the data plane's etag before each key write, and reports a refusal as \"reading " +
		"CloudFront KeyValueStore ETag\". The plan passes and no etag is at fault, " +
		"so no change to the state helps.\n\n" +
		"There are two causes. A permission may be missing, because `cloudfront:*` does not cover " +
		"`cloudfront-keyvaluestore:*`. The finding then prints the IAM statement to add. Or the session token may " +
		"come from the global STS endpoint, whose tokens cannot sign with SigV4A. " +
		"The finding is a warning if the plan writes no key.",
	Run: detect.Together(findRefusals, findUnanswered),
}

func findRefusals(ctx context.Context, pass *detect.Pass) ([]detect.Finding, error) {
	var findings []detect.Finding
	badTokens := map[addrs.ProviderConfig][]*writer{}
	for _, s := range loadStores(ctx, pass) {
		for _, v := range s.views {
			if errors.Is(v.err, awsapi.ErrTokenUnusable) {
				badTokens[v.provider] = append(badTokens[v.provider], v.writers...)
			} else if denials := denialsOf(pass, s, v); len(denials) > 0 {
				findings = append(findings, missingPermission(ctx, pass, s, v, denials))
			}
		}
	}
	for provider, writers := range badTokens {
		findings = append(findings, unusableToken(ctx, pass, provider, writers))
	}
	slices.SortStableFunc(findings, func(a, b detect.Finding) int { return a.Address.Compare(b.Address) })
	return findings, ctx.Err()
}

// A denial is one action that IAM refused.
type denial struct {
	action    string
	principal string // "" if AWS did not say
	said      string
	planned   bool // the denial fails the plan
	logged    bool // only the log shows the denial, because a read cannot test a write permission
}

var denialText = regexp.MustCompile(`(?:User: (\S+) )?` + saysDenied + `: (cloudfront-keyvaluestore:\w+).*`)

// denialsOf lists the actions that the view's identity needs and that IAM denies.
func denialsOf(pass *detect.Pass, s *store, v *view) []denial {
	var denials []denial
	needed := actionsOf(v.writers)
	add := func(d denial) {
		known := slices.ContainsFunc(denials, func(e denial) bool { return e.action == d.action })
		if !known && slices.Contains(needed, d.action) {
			denials = append(denials, d)
		}
	}
	addresses := detect.AddressesOf(v.writers)
	for _, d := range pass.Plan.Diagnostics.Errors() {
		if _, ours := slices.BinarySearchFunc(addresses, d.Address, addrs.Address.Compare); ours {
			if m := denialText.FindStringSubmatch(d.Text()); m != nil {
				add(denial{action: m[2], principal: m[1], said: m[0], planned: true})
			}
		}
	}
	for _, err := range []error{v.err, v.listErr, v.getErr} {
		if r, ok := errors.AsType[*awsapi.Refusal](err); ok && errors.Is(r, awsapi.ErrDenied) {
			add(denial{action: r.Action, principal: r.Principal, said: r.Message})
		}
	}
	pending := actionsOf(lists.Where(v.writers, (*writer).writes))
	for _, d := range logged(pass, saysDenied) {
		m := denialText.FindStringSubmatch(d.Text())
		if m != nil && s.quotes(d.Text()) && slices.Contains(writeActions, m[2]) && slices.Contains(pending, m[2]) {
			add(denial{action: m[2], principal: m[1], said: m[0], logged: true})
		}
	}
	return denials
}

var writeActions = []string{awsapi.ActionPutKey, awsapi.ActionDeleteKey, awsapi.ActionUpdateKeys}

func missingPermission(ctx context.Context, pass *detect.Pass, s *store, v *view, denials []denial) detect.Finding {
	who := denials[0].principal
	if who == "" {
		who = caller(ctx, pass, v.provider)
	}
	what := fmt.Sprintf("%s may not call %s on %s", who, denials[0].action, s)
	f := refused(v.writers, what)
	if denials[0].planned || denials[0].action == awsapi.ActionGetKey {
		f.Summary = what + ", so no plan can read its keys"
	}
	f.Explains = s.explains("AccessDenied")
	advice := "Add this statement to a policy of that identity. cloudfront:* does not cover these actions."
	for _, d := range denials {
		if d.logged {
			f.Evidence = append(f.Evidence, "the log says: "+d.said,
				"tfrepair cannot check without a write whether "+d.action+" has been granted since")
		} else {
			f.Evidence = append(f.Evidence, "AWS says: "+d.said)
		}
		if strings.Contains(d.said, "explicit deny") || strings.Contains(d.said, "service control policy") {
			advice = "The policy that AWS names overrides any grant, so exempt these actions in that policy. The " +
				"identity then needs this statement."
		}
	}
	if denials[0].action == awsapi.ActionDescribeContents {
		f.Evidence = append(f.Evidence,
			`the provider reports this as "reading CloudFront KeyValueStore ETag", but no etag is at fault`)
	}
	if slices.ContainsFunc(v.writers, func(w *writer) bool { return w.arrives() && v.unread(w) != nil }) {
		f.Evidence = append(f.Evidence,
			"tfrepair cannot check whether the plan overwrites live keys: run it again once the permission is granted")
	}
	f.Advice = advice + "\n" + statement(actionsOf(v.writers), s.arn)
	return f
}

func unusableToken(
	ctx context.Context, pass *detect.Pass, provider addrs.ProviderConfig, writers []*writer,
) detect.Finding {
	f := refused(writers, "the data plane cannot use the credentials of "+caller(ctx, pass, provider))
	f.Title = "Session token refused"
	f.Evidence = append(f.Evidence, "AWS says: "+saysBadToken,
		"the data plane signs with SigV4A, which a session token from the global STS endpoint cannot do")
	f.Advice = "No IAM change helps. Get the session from a regional STS endpoint: set " +
		"AWS_STS_REGIONAL_ENDPOINTS=regional for the tool that logs you in, or sts_region in the provider block, " +
		"and log in again."
	f.Explains = func(d tfdiags.Diagnostic) bool {
		return d.Mentions(saysBadToken) && d.Mentions("CloudFront KeyValueStore")
	}
	return f
}

// refused starts a finding about writers that the data plane refuses.
func refused(writers []*writer, what string) detect.Finding {
	pending := lists.Where(writers, (*writer).writes)
	if len(pending) == 0 {
		return detect.Finding{
			Severity: detect.Warning, Address: writers[0].address, Summary: what + ", so the next key change will fail",
			Evidence: []string{"the plan has no key write yet"},
		}
	}
	return detect.Finding{
		Severity: detect.Error, Address: pending[0].address, Summary: what + ", so apply will fail",
		Evidence: []string{"the plan writes " + list(detect.AddressesOf(pending))},
	}
}

// caller names a provider's identity, by its ARN if STS gives one.
func caller(ctx context.Context, pass *detect.Pass, provider addrs.ProviderConfig) string {
	var identity awsapi.Identity
	if client, err := pass.AWS(ctx, provider); err == nil {
		identity, _ = client.Identity(ctx) // the refusal is worth reporting without it
	}
	return cmp.Or(identity.ARN, "the identity of provider "+provider.String())
}

// statement renders an IAM statement that allows the actions on one store.
func statement(actions []string, arn string) string {
	text, _ := json.MarshalIndent(struct { // strings always encode
		Effect   string
		Action   []string
		Resource string
	}{"Allow", actions, arn}, "", "  ")
	return string(text)
}

// findUncheckedAccess lists the permissions that keys will need, for a store that does not exist yet.
func findUncheckedAccess(_ context.Context, pass *detect.Pass, s *store) []detect.Finding {
	if s.arn != "" || len(s.writers) == 0 {
		return nil
	}
	actions := actionsOf(s.writers)
	f := detect.NotChecked(s.subject().String(), "access to the keys of "+s.String(), detect.ErrAfterApply)
	f.Address = s.subject()
	f.Evidence = []string{"the store's ARN is known only after apply", "its keys will " +
		"need " + strings.Join(actions, ", ")}
	f.Advice = "Make sure that a policy has a statement like this one. cloudfront:* does not cover these actions.\n" +
		statement(actions, "arn:aws:cloudfront::ACCOUNT:key-value-store/*")
	if s.change != nil && pass.Plan.Drifted(s.change.Address) != nil {
		// The store was deleted outside Terraform. That is the drift to report: its keys were only deleted with it.
		f.Covers = detect.AddressesOf(s.writers)
	}
	return []detect.Finding{f}
}
