// Package detect defines what a rule is and what it may see. As in go/analysis,
// a rule is a value: it reads a Pass and returns findings. It cannot write; the
// fixes that it offers are data, which only the executor acts on.
//
// The rules themselves are in the subpackages, with one subpackage per rule family.
package detect

import "tfrepair/internal/fix"

// The rules that any family may report under.
const (
	// Unchecked says that a check could not be made, and why.
	Unchecked = "unchecked"
	// PlanFailed is a diagnostic that no more specific rule explains.
	PlanFailed = "plan-failed"
)

// A Rule looks for one way in which a root can be broken.
type Rule struct {
	// ID must never change, because people put it in ignore rules and scripts.
	ID string
	// Title names a finding of this rule in a list: "Orphaned mount".
	Title string
	// Severity is the usual severity, for the reference. Each finding can set a different one.
	Severity Severity
	// Doc is what `tfrepair rules ID` and the rule reference print, in Markdown.
	// Its first paragraph is one sentence that says what the rule means.
	Doc string
	// Kinds lists the kinds of fix that the rule may offer, for the reference.
	Kinds []fix.Kind
	Stage Stage

	// Family is set by Family.Of.
	Family Family
	// Precedes, if set, makes the rule report before that family, which is earlier than the rule's family.
	Precedes Family
	// BlocksRepairs is set if an error of this rule makes every other finding
	// doubtful, so that no other fix may run.
	BlocksRepairs bool
	// Obscures lists the families that cannot run their checks while this rule reports an error. A
	// warning affects only the rule's family, and only if that family is listed.
	Obscures []Family
	// ChecksEachResource is set if the rule checks every resource separately, so that a resource which it could not
	// check says nothing about the others.
	ChecksEachResource bool
	// TakesOwnership is set if a finding assumes that an existing object has no owner. Its fixes
	// are then riskier while a rival's state cannot be read.
	TakesOwnership bool
	// IgnoredByAttribute is set if an ignore block for a finding should name the finding's
	// attributes, so that other attributes are still reported.
	IgnoredByAttribute bool
	// ProviderConfirms is set if the rule's findings come from speculative plans. The rule is then run again only
	// before a destructive fix. For any other fix, the fix's plan asks the provider the same question.
	ProviderConfirms bool
	// OnRequest is set if the rule's fixes revert or apply a change that the user made. --fix then
	// runs such a fix only if --use names its kind.
	OnRequest bool
	// NeedsOnlyPlan is set if the rule can check a saved plan without the configuration.
	NeedsOnlyPlan bool
	// Run may be called again just before one of the rule's fixes writes, on a Pass with the same snapshot and an
	// empty memo. An error is reported as Unchecked. Run is nil if only other rules report under this ID.
	Run RunFunc
}

// A Stage says when a rule runs. The rules of one stage run concurrently.
type Stage uint8

const (
	// Planned rules run when the plan has finished.
	Planned Stage = iota
	// Early rules run while the plan is running, and see a Plan that is Missing.
	Early
	// Retrospective rules run after the Planned rules, and search the state's history for the
	// cause of those rules' findings. Late rules skip the instances that they cover. An earlier
	// finding is dropped only if its AssumesNew lists such an instance.
	Retrospective
	// Late rules run after all others, and can skip what Pass.Covered reports.
	Late
)
