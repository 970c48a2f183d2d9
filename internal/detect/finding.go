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

// A Finding is one cause, however many resources fail from it. Its text may
// quote state, logs and servers as they are: it is masked and cleaned before
// anyone sees it. Values go in through attr.Value's String, which masks them.
type Finding struct {
	// Rule is the reporting rule's ID unless it is set to Unchecked or PlanFailed.
	Rule string
	// Subject makes the ID unique, and must be the same from run to run. It is
	// the Address unless set.
	Subject  string
	Severity Severity
	// Address is the instance at fault: the token, not the resources that it blocks.
	Address addrs.Address
	// Scope is the address of a module or a resource, if the finding is about several of
	// its instances. It selects the finding, as Address does.
	Scope string
	// Location is where Address is declared unless set.
	Location addrs.Location

	// Title is the rule's unless set: "Token expired 3 days ago".
	Title string
	// Summary says, in one line with no full stop, what is wrong and what it leads to.
	Summary string
	// Evidence lists what was seen, as short lower-case clauses.
	Evidence []string
	// Advice says what a person must do, in sentences. It may span lines.
	Advice string

	// Sides, Attributes and Chain are the evidence in the shapes that the app draws.
	Sides      Sides
	Attributes []Attribute
	Chain      []string // from the cause to what it blocks

	// Cause is the way from where a delete or a replacement begins to Address. Findings
	// with one origin share a Group. Both are filled in if the plan destroys Address.
	Cause []Link
	Group string
	// Fixes are alternatives, the recommended one first.
	Fixes []fix.Fix
	// ByAttribute, if set, makes a fix from a choice for each of Attributes: KindApply undoes
	// one, KindEdit keeps it, KindIgnore ignores it, and "" leaves it as it is.
	ByAttribute func(context.Context, []fix.Kind) (fix.Fix, error)
	// Rank sorts findings of one severity: the higher, the earlier. Most have 0.
	Rank int

	// Covers lists the instances about which the rules that come later in the
	// list have nothing to add. Their findings at these addresses are dropped.
	Covers []addrs.Address
	// RestsOn lists the creates that the finding takes for objects which this state never held.
	// It is dropped if a Retrospective rule covers one of them.
	RestsOn []addrs.Address
	// StandsAside lets other fixes run though the rule BlocksRepairs, since the user has asked for them.
	StandsAside bool
	// FromLog is set if the finding gives the cause of an error in the log, which no Covers silences.
	// If an earlier finding has found the object at Address, its first Evidence joins that one in its place.
	FromLog bool
	// ReportedIn names another root of the run that reports this finding. Here it only covers, and is not shown.
	ReportedIn string
	// Explains reports whether an error of the plan or of the log is this
	// finding's doing. One that explains the plan's failure is always an Error,
	// and is dropped if earlier findings already explain all that it does.
	Explains func(tfdiags.Diagnostic) bool
}

// Sides says in a few words what each of the three parties holds.
type Sides struct{ Config, State, Live string }

// An Attribute is one value as each party has it, rendered; "" where one has no say.
// Ignore rules that name attributes are matched against Name.
type Attribute struct {
	Name, Config, State, Live string
	// Came and Went are the items that a list has gained and lost, from State to Live.
	Came, Went []string
	// WidensAccess is set if Live may let in someone whom Config does not.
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

// ExplainingAt returns an Explains function for the diagnostics that blame any of the addresses.
func ExplainingAt(addresses ...addrs.Address) func(tfdiags.Diagnostic) bool {
	set := lists.Set(addresses)
	return func(d tfdiags.Diagnostic) bool { return !d.Address.IsZero() && set[d.Address] }
}

// ErrAfterApply is the cause to give NotChecked when a check needs a value that
// is known only after apply.
var ErrAfterApply = errors.New("it needs a value that is known only after apply")

const loginElsewhere = "workspace-credentials"

// LoginElsewhereID is the ID of the one note for all the checks that lacked a remote run's credentials.
const LoginElsewhereID = Unchecked + ":" + loginElsewhere

// NotChecked returns the finding that says what could not be checked, such as
// "audit devices", and why. A denied or failed read must end here, and never be
// taken for an absence. Findings with one subject are reported once.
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
		finding.Summary = "could not make the checks that log in to Vault, AWS or Kubernetes"
	}
	return finding
}
