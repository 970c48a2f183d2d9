package statefile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/tfstate"
	"tfrepair/internal/words"
)

var unsavedRule = detect.Rule{
	ID: "state-unsaved", Title: "Unsaved state", Severity: detect.Error, Kinds: []fix.Kind{fix.KindRestore},
	Stage: detect.Early, BlocksRepairs: true,
	Doc: "An `errored.tfstate` has objects that the backend lacks, so the next apply would create them again.\n\n" +
		"Terraform writes that file when it cannot save the state, and never reads the file again. `restore` pushes " +
		"the file and moves it into the journal. If the state may have been written since, the fix only adds the " +
		"missing addresses. The fix is not offered if the file has another lineage, or if the backend has an object " +
		"that the file lacks, because a push would erase that object's entry.",
	Run: unsaved,
}

const erroredState = "errored.tfstate"

func unsaved(ctx context.Context, pass *detect.Pass) ([]detect.Finding, error) {
	file, err := tfstate.ReadFile(filepath.Join(pass.Dir, erroredState))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		cause := errors.New(withoutPath(err))
		return []detect.Finding{detect.NotChecked(erroredState, erroredState+" for unsaved objects", cause)}, nil
	case pass.StateErr != nil:
		what := erroredState + " against the backend"
		return []detect.Finding{detect.NotChecked(erroredState, what, pass.StateErr)}, nil
	}
	gained, lost := missingFrom(pass.State, file), missingFrom(file, pass.State)
	disputed := file.Conflicts(pass.State)
	if len(gained) == 0 {
		return lostRotation(file, pass.State, disputed), nil
	}
	count := words.Count(len(gained), "object")
	finding := detect.Finding{
		Subject: erroredState, Severity: detect.Error,
		Summary: fmt.Sprintf("%s has %s that the backend lacks, which the next apply would create again",
			erroredState, count),
		Evidence: onlyIn("file", gained),
		Sides: detect.Sides{
			State: fmt.Sprintf("serial %d, %s", pass.State.Serial, words.Count(len(pass.State.Managed()), "object")),
			Live: fmt.Sprintf("%s: serial %d, %s", erroredState, file.Serial,
				words.Count(len(file.Managed()), "object")),
		},
		Explains: detect.ExplainingMentions("Failed to save state", "Failed to persist state"),
	}
	// Terraform raises the serial before it tries to save, so a backend with the same or a higher serial
	// was written afterwards. The fix then only adds the addresses that the backend lacks.
	overtaken := len(pass.State.Objects) > 0 && pass.State.Serial >= file.Serial
	isTaken := func(o *tfstate.Object) bool { return pass.State.Object(o.Address) != nil }
	switch rival := rivalWithLineage(ctx, pass, file); {
	case rival != "":
		finding.Summary = fmt.Sprintf("%s has %s of %s, which may never have been saved", erroredState, count, rival)
		finding.Evidence = append(finding.Evidence, "the file has the lineage of that state")
		finding.Advice = "Do not push the file here, or its objects would have two owners. Run tfrepair in " +
			rival + "."
	// A backend that was never written generates a new lineage at each read.
	case file.Lineage != pass.State.Lineage && (pass.State.Serial > 0 || len(pass.State.Objects) > 0):
		finding.Summary = fmt.Sprintf("%s has %s of another state, which may never have been saved",
			erroredState, count)
		finding.Evidence = append(finding.Evidence,
			fmt.Sprintf("the file's lineage is %s, and the backend's is %s", file.Lineage, pass.State.Lineage))
		finding.Advice = "Do not push the file here. " +
			"Run tfrepair with the --workspace or the backend that the failed run used, or move the file away."
	case len(lost) > 0:
		finding.Summary = fmt.Sprintf("%s has %s that the backend lacks, but pushing it would lose other objects",
			erroredState, count)
		finding.Evidence = append(finding.Evidence, onlyIn("backend", lost)...)
		finding.Advice = "Either the state was written since, or the failed run destroyed the objects that only the " +
			"backend has. Import the file's objects instead (`tfrepair check --adopt`), delete any object that an " +
			"apply has created a second time, and then move the file away."
	case overtaken && slices.ContainsFunc(gained, isTaken):
		finding.Evidence = append(finding.Evidence,
			"the state has been written since, and has another object at the same address")
		finding.Advice = "The failed run was in the middle of a replacement. Delete the object that only the file " +
			"has, or import it instead of the old object, and then move the file away."
	default:
		title := "Push " + erroredState + " to the backend"
		if !file.Extends(pass.State) {
			title = "Add the missing objects from " + erroredState + " to the state"
			finding.Evidence = append(finding.Evidence, detect.Listed(disputed, func(o *tfstate.Object) string {
				return "the file and the backend differ in " + o.Address.String() + "; either entry may be newer, " +
					"and the backend's entry is kept"
			})...)
		}
		if overtaken {
			finding.Evidence = append(finding.Evidence,
				"the state has been written since, so check that no later run destroyed these objects on purpose")
		}
		finding.Covers = tfstate.Addresses(gained)
		finding.Fixes = []fix.Fix{{
			Kind: fix.KindRestore, Risk: fix.Review, Title: title, Basis: file.Version(),
			Steps: []fix.Step{
				fix.PushState{File: erroredState, Changes: changedBy(file, pass.State)},
				fix.Archive{File: erroredState},
			},
		}}
		if file.Lineage != pass.State.Lineage {
			pass.WeighUnreadRivals(ctx, &finding)
		}
	}
	return []detect.Finding{finding}, nil
}

// rivalWithLineage names the other workspace or root whose state has the file's lineage, or returns "". The
// file does not name its workspace, and an empty workspace would accept any state.
func rivalWithLineage(ctx context.Context, pass *detect.Pass, file *tfstate.State) string {
	if file.Lineage == pass.State.Lineage {
		return ""
	}
	for _, rival := range pass.Rivals(ctx).Read {
		if rival.State.Lineage == file.Lineage {
			return rival.Name
		}
	}
	return ""
}

// lostRotation reports the objects whose IDs do not show whether they were
// replaced. For example, every random_password has the ID "none".
func lostRotation(file, state *tfstate.State, disputed []*tfstate.Object) []detect.Finding {
	unidentified := lists.Where(disputed, func(o *tfstate.Object) bool {
		return keyOf(o).id == "" || keyOf(o).id == "none"
	})
	if len(unidentified) == 0 || file.Lineage != state.Lineage {
		return nil
	}
	return []detect.Finding{{
		Subject: erroredState,
		Summary: fmt.Sprintf("%s has other values than the backend for %s, and the file's values may be in use",
			erroredState, words.Count(len(unidentified), "object")),
		Evidence: detect.Listed(unidentified, func(o *tfstate.Object) string {
			return "the file and the backend differ in " + o.Address.String() + ", whose ID does not show which " +
				"entry is newer"
		}),
		Advice: "Find out which values are in use. If they are the file's, and no run has saved the state since, " +
			"run `terraform state push " + erroredState + "`. Then move the file away.",
		Explains: detect.ExplainingMentions("Failed to save state", "Failed to persist state"),
	}}
}
