// Package fix describes repairs. A rule offers a Fix as a list of Steps, which
// are only data: package executor previews them and carries them out.
package fix

import (
	"encoding/json"
	"fmt"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
)

// A Kind is the label by which --use selects a fix. It has no other effect.
type Kind string

// The kinds of fix.
const (
	KindApply    Kind = "apply"
	KindCleanup  Kind = "cleanup"
	KindEdit     Kind = "edit"
	KindFinish   Kind = "finish"
	KindForget   Kind = "forget"
	KindIgnore   Kind = "ignore"
	KindImport   Kind = "import"
	KindInit     Kind = "init"
	KindMove     Kind = "move"
	KindPark     Kind = "park"
	KindPatch    Kind = "patch"
	KindRebind   Kind = "rebind"
	KindRefresh  Kind = "refresh"
	KindReimport Kind = "reimport"
	KindRelock   Kind = "relock"
	KindRemount  Kind = "remount"
	KindRestore  Kind = "restore"
	KindRotate   Kind = "rotate"
	KindTransfer Kind = "transfer"
	KindUnlock   Kind = "unlock"
	KindUntaint  Kind = "untaint"
)

// Kinds lists every kind.
var Kinds = []Kind{
	KindApply, KindCleanup, KindEdit, KindFinish, KindForget, KindIgnore, KindImport, KindInit, KindMove,
	KindPark, KindPatch, KindRebind, KindRefresh, KindReimport,
	KindRelock, KindRemount, KindRestore, KindRotate, KindTransfer, KindUnlock, KindUntaint,
}

// A Risk says how much damage a fix could do. It depends on the situation, not on the kind of fix.
type Risk uint8

const (
	// Safe means that the fix loses nothing that works, and takes no object that may have another owner.
	Safe Risk = iota
	// Review means that the fix is reversible, or does what the plan would do anyway, but that a person should judge
	// it.
	Review
	// Destructive means that the fix may lose something permanently.
	Destructive
)

var riskNames = []string{"safe", "review", "destructive"}

func (r Risk) String() string { return riskNames[r] }

// MarshalText implements encoding.TextMarshaler.
func (r Risk) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// A Fix is one way to repair one finding. A rule must return the same Fix for the same situation, so a Fix cannot
// depend on the clock or on randomness. Just before it writes, the executor runs the rule again and compares the fixes,
// to check that the situation has not changed.
type Fix struct {
	Kind Kind
	// Alias, if set, is a second kind by which --use selects the fix.
	Alias Kind
	// Risk is a minimum: the preview may raise it.
	Risk Risk
	// Title is an imperative phrase: "Write the missing config and import the mount".
	Title string
	Steps []Step
	// Basis identifies the live object for which the fix was chosen, such as a mount's accessor or an etag. It is saved
	// in the journal, so it must not be a secret.
	Basis string
	// Needs lists the objects that must exist before the fix is useful. The fix is refused if the next plan would still
	// create one of them.
	Needs []addrs.Address
	// Objection, if set, describes the harm that the fix would do in another environment, which no plan of this root
	// can show. The fix is refused. It stays in the list, so that a worse fix does not become the first choice.
	Objection string
	// OnRequest is set if the user must ask for the fix: --fix runs it only if --use names its kind.
	OnRequest bool
	// Guess is set if only a person can decide whether the fix is right. --fix never runs such a fix.
	Guess bool
	// Afterwards is what the user must know or do once the fix has run.
	Afterwards string
	// Caveats are sentences for the preview that describe the side effects of the fix.
	Caveats []string
	// Settles, if set, is the diff that the fix should remove. The fix is refused, or has failed, if a later plan shows
	// that diff again, at the same resource or at another.
	Settles Diff
	// ChangesNothingElse refuses the fix if it adds a create or an update to the next plan.
	ChangesNothingElse bool
}

// A Diff is a part of what a plan would do to one object.
type Diff struct {
	Address addrs.Address
	// Paths are the attributes that change. If it is empty, the diff is the creation of the object.
	Paths []attr.Path
}

// Commands returns the commands that a person would run to make the same repair.
func (f Fix) Commands(engine terraform.Engine) []string {
	var commands []string
	for _, step := range f.Steps {
		commands = append(commands, CommandsOf(step, engine)...)
	}
	return commands
}

// Same reports whether two fixes have the same kind, basis and steps.
func (f Fix) Same(g Fix) bool { return f.Signature() == g.Signature() }

// Signature returns a text that is equal for two fixes exactly if they are the Same. It may contain secrets.
func (f Fix) Signature() string {
	signature := fmt.Appendf(nil, "%s %q", f.Kind, f.Basis)
	for _, step := range f.Steps {
		fields, _ := json.Marshal(step) // steps are plain data
		signature = fmt.Appendf(signature, " %T%s", step, fields)
	}
	return string(signature)
}

// Imports returns the objects that the fix imports.
func (f Fix) Imports() []terraform.Import {
	var imports []terraform.Import
	for _, step := range f.Steps {
		switch step := step.(type) {
		case Import:
			imports = append(imports, step.Objects...)
		case Reimport:
			imports = append(imports, step.Imports().Objects...)
		}
	}
	return imports
}

// WithImportID returns the fix with another import ID for one address. No rule has checked the object with that ID, so
// the risk becomes at least Review.
func (f Fix) WithImportID(addr addrs.Address, id string) Fix {
	f.Steps, f.Risk = slices.Clone(f.Steps), max(f.Risk, Review)
	for i, step := range f.Steps {
		switch step := step.(type) {
		case Reimport:
			step.Objects = slices.Clone(step.Objects)
			for j, object := range step.Objects {
				if object.Address == addr {
					step.Objects[j].Import = terraform.Import{Address: addr, ID: id}
				}
			}
			f.Steps[i] = step
		case Import:
			step.Objects = slices.Clone(step.Objects)
			for j, object := range step.Objects {
				if object.Address == addr {
					step.Objects[j] = terraform.Import{Address: addr, ID: id}
				}
			}
			f.Steps[i] = step
		}
	}
	return f
}

// Files returns the project files that the fix edits.
func (f Fix) Files() []string {
	var files []string
	for _, step := range f.Steps {
		switch step := step.(type) {
		case Edit:
			files = append(files, step.File)
		case Relock:
			files = append(files, tfconfig.LockFile)
		}
	}
	return files
}

// SpansRoots reports whether the fix can be found and run only when another root is scanned too.
func (f Fix) SpansRoots() bool {
	editsAnother := func(step Step) bool { return isEdit(step) && step.In() != OwnRoot }
	return f.Kind == KindTransfer || slices.ContainsFunc(f.Steps, editsAnother)
}

// Initialises reports whether the fix runs init, and so needs the backend's settings.
func (f Fix) Initialises() bool {
	return slices.ContainsFunc(f.Steps, func(step Step) bool {
		switch step.(type) {
		case Init, Relock:
			return true
		}
		return false
	})
}
