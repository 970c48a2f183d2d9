package soak

import "slices"

// The catalogue is ordered so that each breakage still works after any earlier one.
var catalogue = slices.Concat(
	byAnApply, inVault, inTheCluster, inTheState, inTheFiles, inTheBackend, stoppingThePlan, inTheSetup, betweenSites,
)

var (
	edit, move = []string{"edit"}, []string{"move"}
	keep       = []string{"edit", "ignore"}

	drift, renamed = []string{"drift"}, []string{"resource-renamed"}
	shared         = []string{"resource-shared"}
	perpetual      = []string{"diff-perpetual"}
	lost           = []string{"state-lost"}
	unreadable     = []string{"resource-unreadable"}
	cycle          = []string{"dependency-cycle"}
	missing        = []string{"reference-missing"}
	atRisk         = []string{"resource-at-risk"}
	corrupt        = []string{"state-corrupt"}
	uninitialized  = []string{"not-initialized"}
	mismatch       = []string{"environment-mismatch"}
)

var byAnApply = []breakage{
	{
		story: "an apply leaves errored.tfstate, and %s", forms: []string{noLaterApply, laterRotation},
		do: loseWrite, rules: []string{"state-unsaved"},
	},
	{
		story: "an old state is pushed over a rotated password", needs: []need{withHistory}, group: "state",
		do: rollBack, rules: lost, reversible: true,
		foundOnce: true, // the undo writes the old values with a new serial, and so looks like an ordinary apply
	},
	{
		story: "an apply changes a file that its plan has read, %s", forms: []string{once, everyTime},
		needs: []need{withLog}, do: changeFileDuringApply, rules: []string{"apply-failed"},
	},
	{
		story: "a Helm %s is killed", forms: []string{upgrade, install}, needs: []need{withCluster},
		do: killHelm, rules: []string{"release-stuck"}, confirmed: true, reversible: true, cured: converged,
	},
	{
		story: "a root removes an output that another root reads", needs: []need{withSecondRoot, recursing},
		group: "output", do: removeReadOutput, rules: missing,
	},
}

var inVault = []breakage{
	// The provider does not read a secret's value back, so no plan shows this change and no rule must report it.
	{story: "someone sets a secret by hand", do: setSecret, kinds: keep},
	{story: "someone widens a policy", do: widenPolicy, rules: drift, kinds: keep},
	{
		story: "someone changes the description of the %s", forms: mounts,
		do: changeDescription, rules: drift, kinds: keep,
	},
	{
		story: "someone changes two attributes of the KV mount", needs: []need{onlyDescription},
		do: changeTwoAttributes, rules: drift, kinds: keep, reversible: true, cured: onlyChosenAttributeKept,
	},
	{
		story: "someone pastes a secret into the description of the %s", forms: mounts,
		do: pasteSecret, rules: drift, kinds: keep,
	},
	{
		story: "someone deletes the %s", forms: []string{policy, secret, authMount}, group: "mount",
		do: deleteObject, rules: []string{"drift", "vault-mount-missing"},
	},
	{
		story: "someone moves the %s", forms: mounts, group: "mount",
		do: moveMount, rules: []string{"vault-mount-moved"}, kinds: edit,
	},
	{
		story: "someone creates the KV mount again, %s", forms: []string{withSameSettings, asLocal}, group: "mount",
		do: remake,
	},
	{
		story: "an apply leaves a half-made auth mount",
		do:    halfMakeMount, rules: []string{"vault-mount-orphaned"}, kinds: []string{"park"},
	},
	{story: "someone revokes the token", needs: []need{withToken}, do: revokeToken, rules: []string{"token-expired"}},
}

var inTheCluster = []breakage{
	{
		story: "a finalizer blocks the deletion of a %s", forms: []string{configMap, namespace},
		needs: []need{withCluster}, do: blockDeletion, rules: []string{"deletion-blocked"},
	},
	{
		story: "a new %s already exists", forms: []string{configMap, kubeSecret}, needs: []need{withCluster},
		do: takeName, rules: []string{"resource-orphaned"}, kinds: edit, reversible: true, cured: converged,
	},
	{
		story: "the ConfigMap gets a new type", needs: []need{withCluster},
		do: useVersionedType, rules: renamed, kinds: []string{"edit", "reimport"}, reversible: true, cured: converged,
	},
}

var inTheState = []breakage{
	{story: "the %s is tainted", forms: resources, group: "state", do: taint, kinds: []string{"apply"}},
	{story: "the %s is removed from the state", forms: resources, group: "state", do: forget, kinds: edit},
	{
		story: "the state is lost, %s", forms: []string{entirely, exceptMounts}, needs: []need{adopting},
		group: "state", do: loseState, rules: []string{"state-lost", "resource-orphaned", "vault-object-overwrite"},
	},
	{
		story: "passwords and secrets are removed from a state that has backups", needs: []need{withHistory},
		group: "state", do: forgetAllButMounts, rules: lost, reversible: true,
	},
	{
		story: "a CA whose request was recovered is signed again", needs: []need{withAuthority},
		group: "state", do: signRecoveredRequest, rules: []string{"vault-csr-empty"},
	},
}

var inTheFiles = []breakage{
	{
		story: "the %s is renamed", forms: []string{kvMount, secret, policy}, group: "rename",
		do: renameResource, rules: renamed, kinds: move, reversible: true,
	},
	{
		story: "an import block renames the KV mount", group: "rename",
		do: renameByImport, rules: shared, reversible: true,
	},
	{
		story: "the module is renamed", needs: []need{withModule},
		do: renameModule, rules: renamed, kinds: move, reversible: true,
	},
	{story: "a for_each key is renamed", do: renameKey, rules: renamed, kinds: move, reversible: true},
	{story: "one user leaves and another joins", do: replaceUser, rules: atRisk},
	{
		story: "a count shifts, since %s", forms: []string{teamLeaves, teamJoins}, needs: []need{withTeams},
		do: shiftTeams, rules: renamed, kinds: move, reversible: true,
	},
	{
		story: "for_each replaces count", needs: []need{withTeams},
		do: keyTeamsByName, rules: renamed, kinds: move, reversible: true,
	},
	{
		story: "one of two blocks for the same policy is removed", needs: []need{withTwin},
		do: removeTwin, rules: shared, reversible: true,
	},
	{
		story: "an edit replaces the %s", forms: []string{kvMount, password},
		do: forceReplace, rules: []string{"vault-mount-at-risk", "resource-at-risk"}, kinds: keep, reversible: true,
	},
	{
		story: "a tfvars edit replaces the passwords", needs: []need{withTfvars},
		do: lengthenPasswords, rules: atRisk, kinds: keep, reversible: true,
	},
	{
		story: "an edit replaces an ID that holds no data", needs: []need{withRelease},
		do: lengthenReleaseID, rules: []string{"resource-replaced"}, kinds: keep, reversible: true,
	},
	{story: "an edit replaces the token", needs: []need{withToken}, do: shortenToken, rules: []string{"token-pending"}},
	{
		story: "an argument calls timestamp()", needs: []need{withTimestamp},
		rules: perpetual, kinds: []string{"ignore"}, reversible: true, cured: converged,
	},
	{
		story: "Vault stores a duration in another format", needs: []need{withPKIRole},
		rules: perpetual, kinds: keep, reversible: true, cured: converged,
	},
	{
		story: "two resources set the members of one group", needs: []need{withMembers},
		rules: perpetual, kinds: []string{"ignore"}, reversible: true, cured: converged,
	},
	{
		story: "a data source that waits for a change replaces a password", needs: []need{withWaiting},
		do: delayDataSource, rules: atRisk, kinds: []string{"apply"}, reversible: true,
	},
	{
		story: "a moved block names an address that is taken", needs: []need{withSpare},
		do: moveToTakenAddress, rules: []string{"move-invalid"}, confirmed: true, reversible: true,
	},
	{story: "a provider's error quotes a secret", do: misuseSecret, rules: []string{"plan-failed"}},
}

var inTheBackend = []breakage{
	{
		story: "the state names another source for a provider", group: "state",
		block: rewriteState("hashicorp/random", "oldcorp/random"),
		rules: []string{"provider-changed"}, reversible: true,
	},
	{
		story: "the state has an attribute that the provider cannot decode", group: "state",
		block: rewriteState(`"keepers": null`, `"keepers": ""`), rules: unreadable, reversible: true,
	},
	{
		story: "the state has a type that the provider no longer has", group: "state",
		block: rewriteState(`"vault_policy"`, quote(formerPolicyType)), rules: unreadable, reversible: true,
	},
	{
		story: "the state has a data source of a provider that no longer exists", needs: []need{withOldData},
		group: "state", do: removeOldData, block: rewriteState("hashicorp/null", "hashicorp/template"),
		rules: []string{"provider-changed"}, reversible: true,
	},
	{
		story: "a merge leaves conflict markers in the state, %s", forms: []string{withoutBase, withBase},
		needs: []need{on(localBackend)}, group: "state",
		block: mergeStates, rules: corrupt, reversible: true, cured: converged,
	},
	{
		story: "a remote state is truncated", needs: []need{on(pgBackend)}, group: "state",
		block: truncateState, rules: corrupt,
	},
	{
		story: "a killed apply leaves its lock", needs: []need{on(kubeBackend)},
		block: killLockHolder, rules: []string{"state-locked"}, confirmed: true, reversible: true, cured: unlocked,
	},
}

var stoppingThePlan = []breakage{
	{
		story: "a for_each needs a value that is not applied yet",
		block: useUnknownKeys, rules: []string{"value-unknown"}, reversible: true,
	},
	{
		story: "%s", forms: []string{moveToItself, removedButThere, importToNowhere},
		block: addInvalidBlock, rules: []string{"move-invalid"}, kinds: edit, reversible: true,
	},
	{story: "a data source reads a secret that does not exist", block: readMissingSecret, rules: missing},
	{
		story: "a root reads an output that another root has not saved", needs: []need{withSecondRoot},
		group: "output", block: readUnsavedOutput, rules: missing, reversible: true,
	},
	{story: "the KV mount depends on its own secret", block: closeCycle, rules: cycle},
	{
		story: "a dependency in the state closes a cycle", needs: []need{withOrder},
		do: changeOrderedResources, block: reverseOrder, rules: cycle, kinds: []string{"apply"}, reversible: true,
	},
	{
		story: "prevent_destroy stops the replacement of the passwords",
		do:    lengthenPasswords, block: protectPasswords,
		rules: atRisk, kinds: keep, reversible: true, cured: converged,
	},
	{
		story: "a module that configures its providers is removed", needs: []need{withLegacy}, group: "legacy",
		block: removeLegacyModule, rules: unreadable,
	},
	{
		story: "resources leave a module that configures its providers", needs: []need{withLegacy}, group: "legacy",
		block: inlineLegacyModule, rules: unreadable, reversible: true, cured: converged,
	},
}

var inTheSetup = []breakage{
	{
		story: "the lock file has only another platform's hashes", group: "setup",
		block: lockOnAnotherPlatform, rules: uninitialized, reversible: true, cured: converged,
	},
	{story: "a provider cannot be executed", group: "setup", block: damageProvider, rules: uninitialized},
	{story: "the backend block names an empty location", group: "setup", block: changeBackend, rules: uninitialized},
}

var betweenSites = []breakage{
	{story: "a new, empty workspace is selected", group: "site", do: selectWrongWorkspace, rules: mismatch},
	{
		story: "a root gets the tfvars file of another root", needs: []need{withSecondRoot, recursing}, group: "site",
		do: copyWrongTfvars, rules: mismatch,
	},
	{story: "another root declares the same paths", needs: []need{recursing}, group: "site", do: addRival},
	{
		story: "some resources move to a new root", needs: []need{withBilling, recursing}, group: "site",
		do: splitOffBilling, rules: renamed, kinds: edit, reversible: true,
	},
}
