package setup

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfconfig"
)

// offerInit gives the finding its fix. Init selects the newest version of a provider
// that is not locked, and the first apply then upgrades the state irreversibly. So the
// fix is safe only if no earlier version can have been in use.
func offerInit(pass *detect.Pass, finding *detect.Finding) {
	repair := fix.Fix{
		Kind: fix.KindInit, Risk: fix.Safe, Title: "Run init, without upgrading or migrating",
		Steps: []fix.Step{fix.Init{}}, Basis: lockFileDigest(pass),
	}
	selections := pass.Selections()
	unlocked := lists.Where(selections, func(s terraform.Selection) bool { return s.Locked == "" })
	hadVersion := slices.ContainsFunc(unlocked, func(s terraform.Selection) bool { return len(s.Previous) > 0 })
	// The providers of a module that is not installed cannot be listed. An existing lock file is assumed to cover them.
	unlisted := !pass.Config.Complete() && len(unlocked) == len(selections)
	if hadVersion || (len(unlocked) > 0 || unlisted) && mayHaveState(pass) {
		repair.Risk, repair.Title = fix.Review, "Run init, which selects new provider versions"
		for _, s := range unlocked {
			finding.Evidence = append(finding.Evidence,
				fmt.Sprintf("%s is not locked, so init would %s", s.Source.ForDisplay(), s.Action()))
		}
		if unlisted {
			finding.Evidence = append(finding.Evidence, "no version is locked for the providers that its modules need")
		}
		finding.Advice = "To keep the versions that were in use, restore " + tfconfig.LockFile + " from version " +
			"control or pin the versions in required_providers. Do that before you run init."
	}
	if slices.ContainsFunc(unlocked, func(s terraform.Selection) bool { return s.LockedByOther }) {
		nameOtherEngine(pass, finding)
	}
	finding.Fixes = []fix.Fix{repair}
}

func nameOtherEngine(pass *detect.Pass, finding *detect.Finding) {
	own, other, command := "Terraform", "OpenTofu", "tofu"
	if pass.Engine.IsOpenTofu() {
		own, other, command = other, own, "terraform"
	}
	finding.Summary = fmt.Sprintf("the lock file was made by %s and you now run %s, which cannot plan with it",
		other, own)
	finding.Advice = fmt.Sprintf("If you did not intend that change, pass --terraform-bin %s. If you did, "+
		"pin the provider versions in required_providers before init, so that they stay the same.", command)
}

// mayHaveState reports whether any workspace may have a state, because all workspaces share the
// lock file. A remote backend cannot be read before init, so it always counts.
func mayHaveState(pass *detect.Pass) bool {
	workspaces, _ := os.ReadDir(filepath.Join(pass.Dir, "terraform.tfstate.d"))
	for _, name := range []string{pass.Backend.StateFile, filepath.Join(pass.Dir, "terraform.tfstate")} {
		// An encrypted or damaged state counts too, so it is not parsed.
		info, err := os.Stat(name)
		if err == nil && info.Size() > 0 {
			return true
		}
	}
	return len(pass.State.Objects) > 0 || len(workspaces) > 0 || len(pass.Config.Root.BackendFiles()) > 0
}
