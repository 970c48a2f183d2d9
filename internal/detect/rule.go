// Package detect defines what a rule is and what it may see. As in go/analysis,
// a rule is a value: it reads a Pass and returns findings. It cannot write; the
// fixes that it offers are data, which only the executor acts on.
//
// The rules themselves are in the subpackages, one a family.
package detect

import (
	"tfrepair/internal/fix"
)

// The rules that any family may report under.
const (
	// Unchecked says that a check could not be made, and why.
	Unchecked = "unchecked"
	// PlanFailed is a diagnostic that no more specific rule explains.
	PlanFailed = "plan-failed"
)

// A Rule looks for one way in which a root can be broken.
type Rule struct {
	// ID is kept for good: people put it in ignore rules and scripts.
	ID string
	// Title names a finding of this rule in a list: "Orphaned mount".
	Title string
	// Severity is the usual one, for the reference. Each finding has its own.
	Severity Severity
	// Doc is what `tfrepair rules ID` and the rule reference print, in Markdown.
	// Its first paragraph is one sentence that says what the rule means.
	Doc string
	// Kinds lists the kinds of fix that the rule may offer, for the reference.
	Kinds []fix.Kind
	Stage Stage

	// Family is set by Family.Of.
	Family Family
	// Precedes, if set, puts the rule ahead of a family that comes before its own.
	Precedes Family
	// BlocksRepairs is set if an error of this rule makes every other finding
	// doubtful, so that no other fix may run.
	BlocksRepairs bool
	// Obscures lists the families that cannot make their checks while this rule
	// reports an error. A warning obscures only the rule's own, if that is listed.
	Obscures []Family
	// TakesOwnership is set if a finding treats an existing object as nobody's.
	// Its fixes are then riskier while a rival's state cannot be read.
	TakesOwnership bool
	// IgnoredByAttribute is set if an ignore block that is written for a finding
	// should name its attributes, so that others are still reported.
	IgnoredByAttribute bool
	// ProviderConfirms is set if the rule's findings come from speculative plans.
	// It is then run again only before a destructive fix: for the others, the
	// fix's own plan asks the provider the same question.
	ProviderConfirms bool
	// OnRequest is set if the rule's fixes take back or run the user's own change, so
	// that --fix takes one only if --use names its kind.
	OnRequest bool
	// NeedsOnlyPlan is set if the rule can judge a saved plan that came without its configuration.
	NeedsOnlyPlan bool
	// Run may be called again, on a Pass with the same snapshot and an empty memo,
	// just before one of its fixes writes. An error is reported as Unchecked.
	// It is nil for the rules that only others report under.
	Run RunFunc
}

// A Stage says when a rule runs. The rules of one stage run side by side.
type Stage uint8

const (
	// Planned rules run once the plan is there.
	Planned Stage = iota
	// Early rules run while it is being made, and see a Plan that is Missing.
	Early
	// Retrospective rules run after the Planned ones, and look in the past for a cause behind what
	// those found. What they cover, the Late rules skip. They silence only a finding that RestsOn it.
	Retrospective
	// Late rules run after all others, and can skip what Pass.Covered reports.
	Late
)
