package statefile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfhistory"
	"tfrepair/internal/terraform/tfstate"
	"tfrepair/internal/words"
)

var corruptRule = detect.Rule{
	ID: "state-corrupt", Title: "Damaged state", Severity: detect.Error, Kinds: []fix.Kind{fix.KindRestore},
	Stage: detect.Early, BlocksRepairs: true,
	Doc: "The state is empty or truncated, contains conflict markers, or does not match its checksum.\n\n" +
		"An empty local state gives no error: Terraform plans to create everything again, and two applies later the " +
		"backup is gone too. `restore` copies Terraform's `.backup` file over the damaged file, and the journal " +
		"keeps the damaged file. The backup lacks the last run's changes.\n\n" +
		"If a merge has left conflict markers, `restore` merges the two sides instance by instance. You must resolve " +
		"any entry that both sides changed. For a truncated remote state, the finding prints the commands that " +
		"restore its last complete version.\n\n" +
		"For an S3 state whose DynamoDB digest does not match, the finding prints the commands that check the object " +
		"and correct the digest.",
	Run: func(ctx context.Context, pass *detect.Pass) ([]detect.Finding, error) {
		if mismatch := pullErrors(pass).Mentioning(digestMismatch); len(mismatch) > 0 {
			finding := wrongDigest(pass, mismatch[0])
			offerLastWhole(ctx, pass, &finding)
			return []detect.Finding{finding}, nil
		}
		if pass.Backend.StateFile == "" {
			return damagedRemoteState(ctx, pass), nil
		}
		return damagedLocalState(ctx, pass), nil
	},
}

// These are the errors of Terraform and OpenTofu for a state that is not JSON, and for any state that they cannot read.
var (
	garbledState    = []string{"could not be parsed as JSON", "invalid data format for decryption"}
	unreadableState = append([]string{"Unsupported state file format"}, garbledState...)
)

// emptyObject matches the engines' error for an empty object on gcs.
var emptyObject = regexp.MustCompile(`(^|: )no state($|:| Please)`)

func isRemoteDamage(d tfdiags.Diagnostic) bool {
	return detect.ExplainingMentions(garbledState...)(d) || emptyObject.MatchString(d.Text())
}

func damagedRemoteState(ctx context.Context, pass *detect.Pass) []detect.Finding {
	if len(pullErrors(pass).Where(isRemoteDamage)) == 0 {
		return nil
	}
	finding := detect.Finding{
		Subject: pass.Workspace, Severity: detect.Error,
		Summary: fmt.Sprintf("the state on the %s backend is truncated or damaged, so Terraform cannot read it",
			pass.Backend.Type),
		Evidence: []string{"the state is not a complete JSON document"},
		Explains: func(d tfdiags.Diagnostic) bool {
			return isRemoteDamage(d) || detect.ExplainingMentions(unreadableState...)(d)
		},
	}
	offerLastWhole(ctx, pass, &finding)
	if finding.Advice == "" {
		finding.Advice = "Keep a copy of the state, and restore the last good version with the backend's tools, such " +
			"as object versioning. `tfrepair history` lists the backups from earlier repairs."
	}
	return []detect.Finding{finding}
}

func damagedLocalState(ctx context.Context, pass *detect.Pass) []detect.Finding {
	// Any other error, such as a backend that awaits init, means that the file
	// may not be the state at all: a migration leaves an empty one behind.
	empty := pass.StateErr == nil && len(pass.State.Raw) == 0
	suspect := empty || len(pullErrors(pass).Mentioning(unreadableState...)) > 0
	file := pass.Backend.StateFile
	if !suspect {
		return nil
	}
	if held, _ := pass.OpenBackend().Lock(ctx); held != nil {
		return nil // a running apply empties the file each time it writes
	}
	content, err := os.ReadFile(file)
	if err != nil || tfstate.IsWhole(content) {
		return nil
	}
	name := relative(pass.Dir, file)
	finding := detect.Finding{
		Subject: pass.Workspace, Severity: detect.Error,
		Summary: name + " is truncated or damaged, so Terraform cannot read it",
		Evidence: []string{fmt.Sprintf("the file has %s, and is not a complete state",
			words.Count(len(content), "byte"))},
		Explains: detect.ExplainingMentions(unreadableState...),
	}
	if tfhistory.HasConflictMarkers(content) {
		return []detect.Finding{mergeConflict(finding, name, content)}
	}
	if hasByteOrderMark(content) {
		// No data is lost, so restoring the older backup would be wrong.
		finding.Summary = name + " was saved with a byte-order mark, so Terraform cannot read it"
		finding.Evidence = []string{"some editors add that mark, and so does the > operator of Windows PowerShell"}
		finding.Advice = "Keep a copy, and save the file as UTF-8 without a byte-order mark."
		return []detect.Finding{finding}
	}
	backup, err := readBackup(pass)
	if len(content) == 0 {
		if errors.Is(err, fs.ErrNotExist) || err == nil && len(backup.Objects) == 0 {
			return nil // nothing shows that the state ever had an object
		}
		finding.Summary = name + " is empty, so the next apply would create everything again"
		finding.Evidence = []string{"Terraform treats an empty file as a root that was never applied"}
	}
	if err == nil {
		err = fitsDamaged(backup, content)
	}
	if err != nil {
		finding.Evidence = append(finding.Evidence, name+".backup cannot be restored: "+withoutPath(err))
		finding.Advice = "Do not apply. Keep a copy of the damaged file, and replace the file with a good state: " +
			"from version control, from a backup of the machine, or from an earlier repair (`tfrepair history`). If " +
			"you have no good state, move the file away and run `tfrepair check --adopt`."
		if pass.Backend.Encrypted {
			finding.Advice = "Do not apply. tfrepair cannot read an encrypted backup: keep a copy of the damaged " +
				"file, copy " + name + ".backup over it, and run tfrepair again."
		}
		return []detect.Finding{finding}
	}
	objects := backup.Managed()
	finding.Evidence = append(finding.Evidence, describeWhole(name+".backup", backup))
	finding.Covers = tfstate.Addresses(objects)
	finding.Fixes = []fix.Fix{{
		Kind: fix.KindRestore, Risk: fix.Review, Title: "Restore the backup, and keep the damaged file",
		Steps: []fix.Step{fix.RestoreLocal{File: name, From: name + ".backup"}}, Basis: backup.Version(),
		Afterwards: backupIsBehind,
	}}
	return []detect.Finding{finding}
}

const backupIsBehind = "The backup is from before the last run, " +
	"so objects that the run created are not in the state. " + adviseOnUnrecorded

func readBackup(pass *detect.Pass) (*tfstate.State, error) {
	content, err := pass.OpenBackend().Backup()
	if err != nil {
		return nil, err
	}
	return tfstate.Parse(content)
}

func hasByteOrderMark(content []byte) bool {
	return bytes.HasPrefix(content, []byte("\xef\xbb\xbf")) || bytes.HasPrefix(content, []byte("\xff\xfe"))
}

// fitsDamaged checks a backup against the remains of the damaged state. The
// lineage is near the top of the file, and so usually survives.
func fitsDamaged(backup *tfstate.State, damaged []byte) error {
	if len(backup.Objects) == 0 {
		return errors.New("the backup has no objects")
	}
	if lineage := tfstate.HeadOf(damaged).Lineage; lineage != "" && lineage != backup.Lineage {
		return fmt.Errorf("its lineage is %s, not %s", backup.Lineage, lineage)
	}
	return nil
}

// withoutPath gives an error's text without the absolute path in it.
func withoutPath(err error) string {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err.Error()
	}
	return err.Error()
}

func relative(dir, file string) string {
	if name, err := filepath.Rel(dir, file); err == nil {
		return filepath.ToSlash(name)
	}
	return file
}
