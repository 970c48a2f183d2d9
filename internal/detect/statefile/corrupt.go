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
	Doc: "The state is empty or cut short, holds conflict markers, or does not match its checksum.\n\n" +
		"An empty local state gives no error: Terraform plans to create everything again, and two applies later the " +
		"backup is gone too. `restore` copies Terraform's `.backup` file over the damaged one, " +
		"which the journal keeps. The backup lacks the last run's changes.\n\n" +
		"Where a merge has left conflict markers, `restore` merges the two sides instance by instance. An entry " +
		"that both changed needs a person. For a remote state that is cut short, the finding prints the commands " +
		"that put its last whole version back.\n\n" +
		"For an S3 state whose DynamoDB digest does not match, " +
		"the finding prints the commands that check the object and correct the digest.",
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

// What Terraform and OpenTofu say of a state that is not JSON, and of any that
// they cannot read.
var (
	garbledState    = []string{"could not be parsed as JSON", "invalid data format for decryption"}
	unreadableState = append([]string{"Unsupported state file format"}, garbledState...)
)

// emptyObject is what they say, on gcs, of an object with nothing in it.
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
		Summary: fmt.Sprintf("the state on the %s backend is cut short or garbled, so Terraform cannot read it",
			pass.Backend.Type),
		Evidence: []string{"it is not a whole JSON document"},
		Explains: func(d tfdiags.Diagnostic) bool {
			return isRemoteDamage(d) || detect.ExplainingMentions(unreadableState...)(d)
		},
	}
	offerLastWhole(ctx, pass, &finding)
	if finding.Advice == "" {
		finding.Advice = "Keep a copy of it, and restore the last good version with the backend's own tools, " +
			"such as object versioning. `tfrepair history` lists the backups from earlier repairs."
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
		Summary:  name + " is cut short or garbled, so Terraform cannot read it",
		Evidence: []string{fmt.Sprintf("it has %s, and is not a whole state", words.Count(len(content), "byte"))},
		Explains: detect.ExplainingMentions(unreadableState...),
	}
	if tfhistory.HasConflictMarkers(content) {
		return []detect.Finding{mergeConflict(finding, name, content)}
	}
	if hasByteOrderMark(content) {
		// Nothing is lost, so the older backup would be the wrong answer.
		finding.Summary = name + " was saved with a byte-order mark, so Terraform cannot read it"
		finding.Evidence = []string{"some editors add one, and so does > in Windows PowerShell"}
		finding.Advice = "Keep a copy, and save the file as UTF-8 without a byte-order mark."
		return []detect.Finding{finding}
	}
	backup, err := readBackup(pass)
	if len(content) == 0 {
		if errors.Is(err, fs.ErrNotExist) || err == nil && len(backup.Objects) == 0 {
			return nil // nothing shows that it ever held anything
		}
		finding.Summary = name + " is empty, so the next apply would create everything again"
		finding.Evidence = []string{"Terraform takes an empty file for a root that was never applied"}
	}
	if err == nil {
		err = fitsDamaged(backup, content)
	}
	if err != nil {
		finding.Evidence = append(finding.Evidence, name+".backup cannot be restored: "+plainly(err))
		finding.Advice = "Do not apply. Keep the damaged file, and copy a good state over it: from version control, " +
			"from a backup of the machine, or from an earlier repair (`tfrepair history`). With none, " +
			"move it away and run `tfrepair check --adopt`."
		if pass.Backend.Encrypted {
			finding.Advice = "Do not apply. tfrepair cannot read an encrypted backup: " +
				"keep the damaged file, copy " + name + ".backup over it, and run again."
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

const backupIsBehind = "The backup is from before the last run, so objects that the run made are not in the state. " +
	findStrays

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

// fitsDamaged checks a backup against what is left of the state, whose lineage
// comes near the top and so usually survives.
func fitsDamaged(backup *tfstate.State, damaged []byte) error {
	if len(backup.Objects) == 0 {
		return errors.New("it holds no objects")
	}
	if lineage := tfstate.HeadOf(damaged).Lineage; lineage != "" && lineage != backup.Lineage {
		return fmt.Errorf("its lineage is %s, not %s", backup.Lineage, lineage)
	}
	return nil
}

// plainly gives an error's text without the absolute path in it.
func plainly(err error) string {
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
