// Package vault holds the rules about Vault mounts and the objects inside them. Two
// tables drive the rules: kinds lists the resource types that create a mount, and
// objectKinds lists the types that write into a mount.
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
				"There is one finding for each provider configuration, however many resources fail. The rule does " +
				"not report a Vault server that the same plan creates.",
		},
		detect.Rule{
			ID: "vault-mount-moved", Title: "Moved mount", Severity: detect.Error,
			Run:   detect.Each(allMounts, scanning(findMoved)),
			Kinds: []fix.Kind{fix.KindRemount, fix.KindEdit, fix.KindImport},
			Doc: "A mount in the state was moved: its accessor is now at another path.\n\n" +
				"Terraform treats a moved mount as deleted, so apply creates an empty mount and abandons the data. " +
				"You can move the mount back, which revokes its leases, or import it at its new path.",
		},
		detect.Rule{
			ID: "vault-mount-conflict", Title: "Mount path taken", Severity: detect.Error,
			Run: detect.Each(allMounts, scanning(findConflict)),
			Doc: "A planned mount's path is taken: by a mount at a parent or child path, by a mount of another type, " +
				"or by a mount that another resource manages.\n\n" +
				"No fix is offered. The provider would import a parent mount or a mount of the wrong type without an " +
				"error, and a later apply would change or delete that mount.",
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
				"A failed apply can leave an incomplete mount, with no config and no contents. Finishing or parking " +
				"that mount is safe, unless another root of the repository declares its path or a state that may " +
				"contain it cannot be read. Any other mount may belong to another root, " +
				"so its import needs review.\n\n" +
				"The objects that the configuration declares inside the mount are imported with it. If the import " +
				"would lead to a replacement, the fix also makes the edit that avoids the replacement. No import is " +
				"offered if the next apply would then overwrite a secret in the mount. `cleanup` is offered only if " +
				"Vault answered every check and the mount is empty.",
		},
		detect.Rule{
			ID: "vault-mount-at-risk", Title: "Mount at risk", Severity: detect.Error,
			Run:   detect.Each(allMounts, scanning(findAtRisk)),
			Kinds: []fix.Kind{fix.KindUntaint, fix.KindFinish, fix.KindEdit, fix.KindImport},
			Doc: "The plan destroys or replaces a mount that holds data.\n\n" +
				"The finding counts the data that would be lost. It is a warning if you asked for the destroy, by " +
				"removing the block or with -replace or -destroy, and an error otherwise. If tfrepair cannot read a " +
				"mount's contents, it assumes that the mount holds data.",
		},
		detect.Rule{
			ID: "vault-mount-missing", Title: "Missing mount", Severity: detect.Warning,
			Run:   detect.Each(allMounts, scanning(findMissing)),
			Kinds: []fix.Kind{fix.KindForget, fix.KindApply},
			Doc: "A mount in the state is gone from Vault.\n\n" +
				"This is an error if the missing mount makes the plan fail, for example when the provider crashes " +
				"and Terraform blames other resources. " +
				"On the wrong server every mount looks gone, so `forget` is safe " +
				"only if another object of this state exists on the server.",
		},
		detect.Rule{
			ID: "vault-alias-dangling", Title: "Dangling aliases", Severity: detect.Warning,
			Run: detect.Each(allMounts, scanning(findDangling)),
			Doc: "An identity alias points at an accessor that this root's auth mount no longer has.\n\n" +
				"The mount was created again, so its users now log in as new entities without their policies. Only " +
				"you can know whether the new mount has the same users, " +
				"so the finding prints the commands and offers no fix.",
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
				"Most of these creates succeed silently. After an import, the plan shows the difference as an " +
				"update. The finding is a warning if the live object equals the configuration. No import is offered " +
				"if the next apply would then overwrite a secret, or if another address, " +
				"workspace or root manages the object.",
		},
		detect.Rule{
			ID: "vault-csr-empty", Title: "Empty certificate request", Severity: detect.Error,
			Run: detect.Each(allSignatures, scanning(findEmptyRequest)),
			Doc: "The plan signs an intermediate CA with an empty `csr`.\n\n" +
				"Vault does not keep a certificate request, so a request that `--adopt` has recovered has no `csr`. " +
				"If the plan replaces only the signature, the apply first destroys the resources that depend on it, " +
				"and then fails. Replace the request too.",
		},
		detect.Rule{
			ID: "vault-mount-unmanaged", Title: "Unmanaged mount", Severity: detect.Warning, Run: findUnmanaged,
			TakesOwnership: true,
			Kinds:          []fix.Kind{fix.KindEdit, fix.KindPark},
			Doc: "A mount exists in Vault, and is not in any state that tfrepair read.\n\n" +
				"This rule runs only with --unmanaged, and skips Vault's built-in mounts. It never offers `cleanup`, " +
				"because the mount may belong to another root.",
		},
	)
}
