// Package vault holds the rules about Vault mounts and what is inside them.
// Two tables drive them: kinds, the resource types that make a mount, and
// objectKinds, those that write into one.
package vault

import (
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
)

// Rules returns the Vault rules, most specific first.
func Rules() []detect.Rule {
	return detect.FamilyVault.Of(
		detect.Rule{
			ID: "vault-unavailable", Title: "Vault unavailable", Severity: detect.Error,
			Run:      detect.Each(allProviders, scanning(findUnavailable)),
			Obscures: []detect.Family{detect.FamilyVault},
			Doc: "Vault is sealed or cannot be reached, and the plan needs it.\n\n" +
				"It is reported once for each provider configuration, however many resources fail from it. A " +
				"Vault that the same plan is about to create is not a fault.",
		},
		detect.Rule{
			ID: "vault-mount-moved", Title: "Moved mount", Severity: detect.Error,
			Run:   detect.Each(allMounts, scanning(findMoved)),
			Kinds: []fix.Kind{fix.KindRemount, fix.KindEdit, fix.KindImport},
			Doc: "The accessor of a mount in state is now at another path.\n\n" +
				"To Terraform a moved mount looks deleted, so apply makes an empty one and abandons the data. " +
				"Move it back, which revokes its leases, or follow it to its new path.",
		},
		detect.Rule{
			ID: "vault-mount-conflict", Title: "Mount path taken", Severity: detect.Error,
			Run: detect.Each(allMounts, scanning(findConflict)),
			Doc: "The path of a planned mount is taken by a parent, a child, another type or another owner.\n\n" +
				"No fix is offered. The provider would import a parent or a mount of the wrong type without " +
				"complaint, and a later apply would retune or delete it.",
		},
		detect.Rule{
			ID: "vault-mount-orphaned", Title: "Orphaned mount", Severity: detect.Error,
			Run: detect.Together(
				detect.Each(allMounts, scanning(findOrphan)),
				detect.Each(allImportBlocks, scanning(findUnimportable)),
			),
			TakesOwnership: true,
			Kinds:          []fix.Kind{fix.KindFinish, fix.KindImport, fix.KindEdit, fix.KindPark, fix.KindCleanup},
			Doc: "The plan creates a mount that already exists, so apply will fail with \"path is already in " +
				"use\".\n\n" +
				"A half-made mount, with no config and no contents, is what a failed apply leaves: finishing or " +
				"parking it is safe, unless another root of the repository declares its path or a state that may " +
				"hold it cannot be read. Any other may belong to another root, so adopting it needs review. What the " +
				"configuration declares inside it is adopted with it, and an import that would lead to a " +
				"replacement comes with the edit that avoids it. It is not adopted if the next apply would then " +
				"overwrite a secret in it. Cleanup is offered only where every check was answered and found nothing.",
		},
		detect.Rule{
			ID: "vault-mount-at-risk", Title: "Mount at risk", Severity: detect.Error,
			Run:   detect.Each(allMounts, scanning(findAtRisk)),
			Kinds: []fix.Kind{fix.KindUntaint, fix.KindFinish, fix.KindEdit, fix.KindImport},
			Doc: "The plan destroys or replaces a mount that holds data.\n\n" +
				"The finding counts what would be lost. It is a warning if you asked for it, by removing the " +
				"block or with -replace or -destroy, and an error otherwise. A mount that cannot be looked into " +
				"is never taken to be empty.",
		},
		detect.Rule{
			ID: "vault-mount-missing", Title: "Missing mount", Severity: detect.Warning,
			Run:   detect.Each(allMounts, scanning(findMissing)),
			Kinds: []fix.Kind{fix.KindForget, fix.KindApply},
			Doc: "A mount in state is gone from Vault.\n\n" +
				"It is an error if that fails the plan, as where the provider crashes and blames other " +
				"resources. On the wrong server every mount looks gone, so forgetting one is safe only if " +
				"something else in this state is found there.",
		},
		detect.Rule{
			ID: "vault-alias-dangling", Title: "Dangling aliases", Severity: detect.Warning,
			Run: detect.Each(allMounts, scanning(findDangling)),
			Doc: "An identity alias points at an accessor that this root's auth mount no longer has.\n\n" +
				"The mount was made anew, and those users now log in as new entities without their policies. " +
				"Only a person can say whether the new mount has the same users, so the finding gives the " +
				"commands and offers no fix.",
		},
		detect.Rule{
			ID: "vault-object-overwrite", Title: "Would overwrite", Severity: detect.Error,
			Run: detect.Together(
				detect.Each(allObjectCreates, scanning(findUnreadTable)),
				detect.Each(allPlannedObjects, scanning(findOverwrite)),
			),
			TakesOwnership: true,
			Kinds:          []fix.Kind{fix.KindImport, fix.KindEdit},
			Doc: "A planned create would overwrite a live policy, secret, role, key, config, entity or group.\n\n" +
				"Most of these creates succeed silently. Once the object is imported, the difference shows in " +
				"the plan as an update. It is a warning if the two are equal. No import is offered if the next " +
				"apply would then overwrite a secret, or if another address, workspace or root holds the object.",
		},
		detect.Rule{
			ID: "vault-mount-unmanaged", Title: "Unmanaged mount", Severity: detect.Warning, Run: findUnmanaged,
			TakesOwnership: true,
			Kinds:          []fix.Kind{fix.KindEdit, fix.KindPark},
			Doc: "A mount is in Vault and in no state that was read.\n\n" +
				"This rule runs only with --unmanaged, and leaves out Vault's built-in mounts. It never offers " +
				"cleanup: the mount may be another root's.",
		},
	)
}
