// Package credential finds credentials that are invalid or about to expire: the
// credentials in the state, and the caller's login.
//
// A credential in the state that configures a provider can block every plan in two ways. If the credential is
// invalid and the plan does not renew it, the provider gets the invalid secret and is refused. If the plan
// replaces the credential, its secret is unknown and the provider gets none. In both cases Terraform blames the
// provider's resources. These rules trace such errors back to the credential.
package credential

import (
	"context"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
)

// Rules returns the family's rules, the most specific first.
func Rules() []detect.Rule {
	return detect.FamilyCredential.Of(
		detect.Rule{
			ID: "login-invalid", Title: "Login refused", Severity: detect.Error, Run: checkLogins,
			Obscures: []detect.Family{detect.FamilyVault, detect.FamilyKVS, detect.FamilyKube},
			Doc: "A provider's login is invalid, or lacks a permission that the plan needs.\n\n" +
				"A plan that only creates objects can pass with an invalid login, and the apply then fails. So the " +
				"rule checks Vault, AWS, Kubernetes and Helm logins with their servers. A Vault or AWS login that " +
				"expires within ten minutes is a warning. So is a refused Kubernetes login, if the same apply " +
				"first makes a change that may grant the access, such as an EKS access entry. For any other " +
				"provider, the rule relies on the plan: it reports the login if the service refused it and the " +
				"provider read none of its objects.\n\n" +
				"The rule also reports a Vault token in the state that only looks deleted. The provider treats a " +
				"token as deleted when you may not look up accessors, and when you use the wrong server. Rotating " +
				"that token would abandon a token that still works.\n\n" +
				"Nothing in Terraform can repair a login. " +
				"The finding says where the credentials came from and how to log in again.",
		},
		detect.Rule{
			ID: "token-expired", Title: "Token expired", Severity: detect.Error,
			Kinds: []fix.Kind{fix.KindRotate, fix.KindEdit, fix.KindApply},
			Run:   detect.Together(detect.Each(checkable, findExpired), findRefusedSuppliers),
			Doc: "A credential in the state has expired, was revoked or is gone.\n\n" +
				"If the credential configures a provider, every plan fails on that provider's resources, so no " +
				"ordinary apply can replace the credential. If it configures no provider, " +
				"the finding is a warning.\n\n" +
				"`rotate` applies with `-target` and `-replace`, because `-target` alone would exit 0 and rotate " +
				"nothing. The fix is safe if the credential is proved invalid, configures a provider, and has a type " +
				"that was tested against its real provider.\n\n" +
				"If the configuration sets a fixed expiry date, a replacement would be expired too, so `edit` moves " +
				"a literal date and then rotates. If the date can change in place, `edit` moves the date and updates " +
				"the credential, which keeps its secret. " +
				"`apply` makes that update if you have moved the date yourself.\n\n" +
				"If a refused credential comes from a data source, or from a resource type that is not in the " +
				"catalogue, the finding names that source and offers no fix.",
		},
		detect.Rule{
			ID: "token-pending", Title: "Token not known yet", Severity: detect.Error,
			Kinds: []fix.Kind{fix.KindApply}, Run: detect.Each(checkable, findPending),
			Doc: "The plan replaces a working credential, " +
				"so the provider that it configures has no credential during the plan.\n\n" +
				"The provider then crashes, or fails with an error that never mentions the credential. If the " +
				"provider falls back to credentials in the environment, the plan passes under the wrong identity, " +
				"and the finding is a warning.\n\n" +
				"`apply` makes only the planned change to the credential, after which the whole plan can run. That " +
				"revokes a credential that still works, so the fix is safe only if the plan fails without it and " +
				"only providers use its secret.",
		},
		detect.Rule{
			ID: "token-expiring", Title: "Token expires soon", Severity: detect.Warning,
			Kinds: []fix.Kind{fix.KindRotate, fix.KindEdit}, Run: detect.Each(checkable, findExpiring),
			Doc: "A credential in the state expires soon, and the plan does not renew it.\n\n" +
				"The warning starts seven days before the expiry, or in the last quarter of the credential's " +
				"lifetime if that is shorter. `--expiry-window` sets another window. A rotation revokes a credential " +
				"that still works, so it needs review.",
		},
	)
}

// checkable lists the credentials whose issuing provider can log in. For any other
// credential, the plan is not reliable.
func checkable(ctx context.Context, pass *detect.Pass) []*credential {
	s := loadCredentials(ctx, pass)
	return lists.Where(s.credentials, func(c *credential) bool { return !s.lacksCredential(c.issuer) })
}
