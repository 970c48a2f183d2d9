package statefile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"tfrepair/internal/detect"
	"tfrepair/internal/disk"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/tfstate"
	"tfrepair/internal/words"
)

var lostRule = detect.Rule{
	ID: "state-lost", Title: "Lost state", Severity: detect.Error, Kinds: []fix.Kind{fix.KindRestore},
	Stage: detect.Early, BlocksRepairs: true,
	Doc: "An earlier version of the state holds objects that the plan would make again.\n\n" +
		"It is found where a local state has been deleted, and Terraform's `.backup` file is still beside it. " +
		"`restore` copies the backup back. The backup lacks the last run's changes. " +
		"To start from nothing on purpose, move the backup away. With `--adopt`, which takes the IDs from the backup " +
		"and imports each object, the finding is only a note.",
	Run: lost,
}

func lost(_ context.Context, pass *detect.Pass) ([]detect.Finding, error) {
	file := pass.Backend.StateFile
	if file == "" || pass.StateErr != nil || disk.Exists(file) {
		return nil, nil
	}
	name := relative(pass.Dir, file)
	backup, err := readBackup(pass)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		what := "whether " + name + ".backup holds what the missing " + name + " did"
		return []detect.Finding{detect.NotChecked("state-backup", what, errors.New(plainly(err)))}, nil
	}
	if len(backup.Managed()) == 0 {
		return nil, nil
	}
	count := words.Count(len(backup.Managed()), "object")
	finding := detect.Finding{
		Subject: pass.Workspace, Covers: tfstate.Addresses(backup.Managed()),
		Summary: name + " is gone, so the next apply would create everything again",
		Evidence: append([]string{fmt.Sprintf("%s.backup is whole, with serial %d and %s", name, backup.Serial, count)},
			onlyIn("backup", backup.Managed())...),
		Sides:  detect.Sides{State: "no file", Live: name + ".backup: " + count},
		Advice: "If you deleted it to start from nothing, move the backup away too.",
		Fixes: []fix.Fix{{
			Kind: fix.KindRestore, Risk: fix.Review, Title: "Restore the backup",
			Steps: []fix.Step{fix.RestoreLocal{From: name + ".backup", Missing: true}}, Basis: backup.Version(),
			Afterwards: backupIsBehind,
		}},
	}
	if pass.Adopt {
		finding.Severity, finding.Covers, finding.Fixes = detect.Info, nil, nil
		finding.Advice = "No import brings back a generated password or key. " +
			"To restore the backup, run without --adopt."
	}
	return []detect.Finding{finding}, nil
}
