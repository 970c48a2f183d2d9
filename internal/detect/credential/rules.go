// Package credential finds credentials that are dead, or about to be: those in state,
// and the caller's own.
//
// A credential in state that configures a provider can deadlock the plan in two
// ways. If it is dead and its own provider plans nothing for it, the other
// provider gets the dead secret and is refused. If it is planned for replacement,
// its secret is unknown and the other provider gets none. Terraform blames that
// provider's resources either way; these rules follow them back to the credential.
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
			Doc: `A provider's own login is dead, or cannot do what the plan needs.

A plan that only creates things can pass on a dead login, and the apply then fails, so Vault, AWS, Kubernetes and Helm
logins are checked with their servers. A Vault or AWS login that ends within ten minutes is a warning. With any other
provider, the rule goes by the plan: its service refuses the login, and it has read none of its objects.

A Vault token in state that only looks deleted is reported here too: the provider drops it when you may not look up
accessors, and when you are pointed at the wrong server. Rotating it would abandon a token that works.

Nothing in Terraform can repair a login. The finding says where the credentials came from and how to log in again.`,
		},
		detect.Rule{
			ID: "token-expired", Title: "Token expired", Severity: detect.Error,
			Kinds: []fix.Kind{fix.KindRotate, fix.KindEdit, fix.KindApply},
			Run:   detect.Together(detect.Each(checkable, findExpired), findRefusedSuppliers),
			Doc: "A credential in state has expired, was revoked or is gone.\n\n" +
				"If it configures a provider, every plan fails on that provider's resources, and so cannot replace " +
				"it. If it configures no provider, this is a warning.\n\n" +
				"`rotate` applies with `-target` and `-replace`; `-target` alone would exit 0 and rotate nothing. " +
				"It is safe when the credential is proved dead, configures a provider, and is of a type that has " +
				"been run for real. Where the configuration fixes the expiry to a date, a replacement would be " +
				"born dead: `edit` moves a literal date and then rotates. Where the date can change in place, " +
				"`edit` moves it and updates the credential, which keeps its secret, and `apply` makes that update " +
				"if you have moved the date yourself.\n\n" +
				"A refused credential that comes from a data source, or from a type that is not in the catalogue, " +
				"is traced to it and has no fix.",
		},
		detect.Rule{
			ID: "token-pending", Title: "Token not known yet", Severity: detect.Error,
			Kinds: []fix.Kind{fix.KindApply}, Run: detect.Each(checkable, findPending),
			Doc: `The plan replaces a live credential, so the provider that it configures has none.

The provider then fails with an error that never mentions the credential, or crashes. If it falls back to credentials in
the environment, the plan passes under the wrong identity, and this is a warning.

` + "`apply`" + ` makes the planned change to the credential alone, after which the whole plan can run. That ends a
credential that still works, so it is safe only if the plan fails for want of it and only providers hold its secret.`,
		},
		detect.Rule{
			ID: "token-expiring", Title: "Token expires soon", Severity: detect.Warning,
			Kinds: []fix.Kind{fix.KindRotate, fix.KindEdit}, Run: detect.Each(checkable, findExpiring),
			Doc: `A credential in state expires soon, and the plan does not renew it.

The warning starts seven days ahead, or in the last quarter of the credential's life if that is shorter.
` + "`--expiry-window`" + ` sets another window. Rotating ends a credential that still works, so it needs review.`,
		},
	)
}

// checkable lists the credentials whose own provider can log in. Until it can,
// nothing that the plan says of them can be believed.
func checkable(ctx context.Context, pass *detect.Pass) []*credential {
	s := loadCredentials(ctx, pass)
	return lists.Where(s.credentials, func(c *credential) bool { return !s.lacksCredential(c.issuer) })
}
