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

// A Kind is the label by which --use selects a fix. It decides nothing else.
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

// A Risk says what a fix could cost. It belongs to the situation, not to the kind.
type Risk uint8

const (
	// Safe loses nothing that works, and takes nothing that may be someone else's.
	Safe Risk = iota
	// Review is reversible, or what the plan would do anyway, but rests on a judgement.
	Review
	// Destructive may lose something for good.
	Destructive
)

var riskNames = []string{"safe", "review", "destructive"}

// ParseRisk is the inverse of String.
func ParseRisk(name string) (Risk, error) {
	if i := slices.Index(riskNames, name); i >= 0 {
		return Risk(i), nil
	}
	return Destructive, fmt.Errorf("%q is not a risk: use safe, review or destructive", name)
}

func (r Risk) String() string { return riskNames[r] }

// MarshalText implements encoding.TextMarshaler.
func (r Risk) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// A Fix is one way to repair one finding. A rule must give the same Fix for the
// same situation, with no clock or randomness in it: that is how the executor
// knows, just before it writes, that the situation is still the same.
type Fix struct {
	Kind Kind
	// Risk is a minimum: the preview may raise it.
	Risk Risk
	// Title is an imperative phrase: "Write the missing config and import the mount".
	Title string
	Steps []Step
	// Basis identifies the live object that the fix was decided on, such as a
	// mount's accessor or an etag. It is journalled, so it must be no secret.
	Basis string
	// Needs lists objects that the fix makes sense only after. It is refused if
	// the next plan would still create one of them.
	Needs []addrs.Address
	// Objection, if set, says what the fix would do in another environment, where no
	// plan of its root can see. The fix is refused, and keeps its place so that no worse one takes it.
	Objection string
	// OnRequest is set if only the user can choose it, so that --fix takes it only if --use names its kind.
	OnRequest bool
	// Guess is set if only a person can tell whether the fix is right, so that --fix never takes it.
	Guess bool
	// Afterwards is what the user must know or do once the fix has run.
	Afterwards string
	// Caveats are sentences for the preview, about what the fix does beyond its purpose.
	Caveats []string
	// Settles, if set, is the diff that the fix is there to end. The fix is refused, or
	// has failed, if a later plan has that diff again, or has it at another resource.
	Settles Diff
	// ChangesNothingElse refuses the fix if its proof gains a create or an update.
	ChangesNothingElse bool
}

// A Diff is a part of what a plan would do to one object.
type Diff struct {
	Address addrs.Address
	// Paths are the attributes that it changes. With none, the diff is the object's creation.
	Paths []attr.Path
}

// Commands returns the fix as a person would carry it out.
func (f Fix) Commands(engine terraform.Engine) []string {
	var commands []string
	for _, step := range f.Steps {
		commands = append(commands, CommandsOf(step, engine)...)
	}
	return commands
}

// Same reports whether two fixes would do the same, on the same grounds.
func (f Fix) Same(g Fix) bool { return f.Signature() == g.Signature() }

// Signature is equal for fixes that are the Same. It may hold secrets.
func (f Fix) Signature() string {
	signature := fmt.Appendf(nil, "%s %q", f.Kind, f.Basis)
	for _, step := range f.Steps {
		fields, _ := json.Marshal(step) // steps are plain data
		signature = fmt.Appendf(signature, " %T%s", step, fields)
	}
	return string(signature)
}

// Imports returns the objects that the fix takes into state.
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

// WithImportID returns the fix with one object's ID corrected. No rule has
// looked at that object, so the fix is no longer safe.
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

// SpansRoots reports whether the fix is found and run only together with another root.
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
