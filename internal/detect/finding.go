package detect

import (
	"context"
	"errors"

	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/service/awsapi"
	"tfrepair/internal/service/vaultapi"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
)

// A Severity says how much a finding matters.
type Severity uint8

const (
	// Info is worth knowing.
	Info Severity = iota + 1
	// Warning will not fail the next apply, but deserves a look before it.
	Warning
	// Error means that plan or apply will fail, or lose data.
	Error
)

func (s Severity) String() string { return [...]string{"", "info", "warning", "error"}[s] }

// MarshalText implements encoding.TextMarshaler.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// A Finding is one cause, however many resources fail because of it. Its text may quote state,
// logs and servers unchanged, because the text is masked and cleaned before it is shown.
// Format values with attr.Value's String, which masks them.
type Finding struct {
	// Rule is the reporting rule's ID unless it is set to Unchecked or PlanFailed.
	Rule string
	// Subject makes the ID unique, and must be the same from run to run. The default is Address.
	Subject  string
	Severity Severity
	// Address is the instance at fault: the token, not the resources that it blocks.
	Address addrs.Address
	// Scope is the address of a module or a resource, if the finding is about several of
	// its instances. It selects the finding, as Address does.
	Scope string
	// Location defaults to the place where Address is declared.
	Location addrs.Location

	// Title, such as "Token expired 3 days ago", defaults to the rule's title.
	Title string
	// Summary says, in one line with no full stop, what is wrong and what the consequence is.
	Summary string
	// Evidence lists what was seen, as short lower-case clauses.
	Evidence []string
	// Advice says what a person must do, in sentences. It may span lines.
	Advice string

	// Sides, Attributes and Chain are the evidence in the shapes that the app draws.
	Sides      Sides
	Attributes []Attribute
	Chain      []string // from the cause to what it blocks

	// Cause is the chain from the origin of a delete or a replacement to Address. Findings with the same
	// origin share a Group. Both fields are filled in if the plan destroys Address.
	Cause []Link
	Group string
	// Fixes are alternatives, the recommended one first.
	Fixes []fix.Fix
	// ByAttribute, if set, builds a fix from one choice for each of Attributes. KindApply undoes the
	// attribute's change, KindEdit keeps it, KindIgnore ignores it, and "" leaves it as it is.
	ByAttribute func(context.Context, []fix.Kind) (fix.Fix, error)
	// Rank orders findings of the same severity: a higher rank comes first. Most findings have 0.
	Rank int

	// Covers lists the instances that this finding fully explains. The findings of later rules at
	// these addresses are dropped.
	Covers []addrs.Address
	// AssumesNew lists the planned creates that the finding assumes were never in this state. The
	// finding is dropped if a Retrospective rule covers one of them.
	AssumesNew []addrs.Address
	// AllowsOtherFixes overrides the rule's BlocksRepairs, because the user asked for the other fixes.
	AllowsOtherFixes bool
	// FromLog is set if the finding gives the cause of an error in the log. Covers does not drop
	// such a finding. If an earlier finding already reports the object at Address, the first line
	// of Evidence is added to that finding instead.
	FromLog bool
	// ReportedIn names another root of the run that reports this finding. In this root the finding
	// is not shown, and only its Covers has an effect.
	ReportedIn string
	// Explains reports whether this finding is the cause of an error in the plan or in the log. A
	// finding that explains the plan's failure is always an Error. It is dropped if earlier
	// findings already explain the same errors.
	Explains func(tfdiags.Diagnostic) bool
}

// Sides says in a few words what the configuration, the state and the live system each have.
type Sides struct{ Config, State, Live string }

// An Attribute is one value, formatted for display, in the configuration, the state and the live system. A field
// is "" if it does not apply. Ignore rules that name attributes are matched against Name.
type Attribute struct {
	Name, Config, State, Live string
	// Came and Went are the items that a list has gained and lost, from State to Live.
	Came, Went []string
	// WidensAccess is set if Live may allow access that Config does not allow.
	WidensAccess bool
}

// ID returns rule:subject.
func (f Finding) ID() string { return f.Rule + ":" + f.Subject }

// IsUnchecked reports whether the finding only says that a check was not made.
func (f Finding) IsUnchecked() bool { return f.Rule == Unchecked }

// Explaining returns an Explains function for exactly these diagnostics.
func Explaining(diagnostics ...tfdiags.Diagnostic) func(tfdiags.Diagnostic) bool {
	set := lists.Set(diagnostics)
	return func(d tfdiags.Diagnostic) bool { return set[d] }
}

// ExplainingAt returns an Explains function for the diagnostics about any of the addresses.
func ExplainingAt(addresses ...addrs.Address) func(tfdiags.Diagnostic) bool {
	set := lists.Set(addresses)
	return func(d tfdiags.Diagnostic) bool { return !d.Address.IsZero() && set[d.Address] }
}

// ErrAfterApply is the cause to give NotChecked when a check needs a value that
// is known only after apply.
var ErrAfterApply = errors.New("the check needs a value that is known only after apply")

const loginElsewhere = "workspace-credentials"

// LoginElsewhereID is the ID of the one note for all the checks that lacked a remote run's credentials.
const LoginElsewhereID = Unchecked + ":" + loginElsewhere

// NotChecked returns a finding that says what could not be checked, such as "audit devices", and
// why. A rule must report a denied or failed read in this way, and must never treat it as a
// missing object. Findings with the same subject are reported once.
func NotChecked(subject, what string, cause error) Finding {
	finding := Finding{
		Rule: Unchecked, Subject: subject, Severity: Warning,
		Summary: "could not check " + what, Evidence: []string{cause.Error()},
	}
	var unreproducible *awsapi.UnreproducibleError
	settingUnknown := errors.Is(cause, vaultapi.ErrUnknownSetting) ||
		errors.As(cause, &unreproducible) && unreproducible.AfterApply
	if settingUnknown || errors.Is(cause, ErrAfterApply) {
		finding.Severity = Info
	}
	if errors.Is(cause, terraform.ErrLoginElsewhere) {
		finding.Subject, finding.Severity = loginElsewhere, Info
		finding.Summary = "could not run the checks that log in to Vault, AWS or Kubernetes"
	}
	return finding
}
