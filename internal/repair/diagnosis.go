package repair

import (
	"cmp"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/fix/executor"
	"tfrepair/internal/lists"
	"tfrepair/internal/secret"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfplan"
)

// A Diagnosis is the result of the last scan of a root, together with the repairs that this session has made. Its
// text has no secrets and no control characters.
type Diagnosis struct {
	Dir       string // absolute
	Workspace string
	Backend   string
	Engine    terraform.Engine
	Pending   *tfplan.Pending // nil if the plan failed
	// Destroyed names the objects that the plan deletes or replaces. Objects that store data come first.
	Destroyed []string
	// Unsought counts the planned creates for which tfrepair did not look for an existing object.
	Unsought int
	// Findings are sorted by severity, highest first, then by rank and by ID. A finding that blocks the other
	// repairs comes first.
	Findings []Finding
	// MissingVariables are the required variables that had no value, and so made the plan fail.
	MissingVariables []*tfconfig.Variable
	// Preview is what a dry run would have done.
	Preview *executor.Preview

	allIDs []string // the IDs of all the findings of the last scan, including the hidden ones
}

// A Status says what has happened to a finding.
type Status string

// The statuses. Fixed means that a new diagnosis no longer has the finding.
const (
	StatusOpen    Status = "open"
	StatusFixed   Status = "fixed"
	StatusFailed  Status = "failed"
	StatusIgnored Status = "ignored"
)

// A Finding is a rule's finding as the user sees it. It has Offers instead of Fixes.
type Finding struct {
	detect.Finding
	Status Status
	// Reason says why the finding is ignored, why its fix failed, or why --fix
	// left it open.
	Reason string
	// Offers are alternative fixes. The recommended fix comes first.
	Offers  []Offer
	Applied *Applied

	// Excluded is set if --only does not select the finding, or if the finding is ignored. An excluded finding is
	// still shown if it causes a failed plan, but no policy chooses a fix for it.
	Excluded bool

	origin *detect.Rule // the rule that made the finding, which may report it under another rule's ID
}

// An Offer is a fix as the user sees it.
type Offer struct {
	Kind  fix.Kind
	Risk  fix.Risk // a minimum: the preview may raise it
	Title string
	Steps []string
	// Manual is set if the user must make the fix, because it edits a file that tfrepair may not change or because
	// NeedsRun is set. NeedsRun is set if the fix needs a remote run that only the user may start.
	Manual, NeedsRun bool
	// Initialises is set if the fix runs init, which needs the backend's settings.
	Initialises bool
	// OnRequest is set if --fix runs the fix only when --use names its kind.
	OnRequest bool
	// Failed is set if the fix has just failed, or is known to fail again. Such a fix is not recommended, and runs
	// only if the user picks it or --use names its kind.
	Failed bool
	// SpansRoots is set if tfrepair can find and run the fix only when it also scans another root.
	SpansRoots bool
	// Guess is set if --fix never runs the fix, because the user must choose it.
	Guess bool
	// Imports lists the objects whose IDs a Choice may correct.
	Imports []terraform.Import

	fix fix.Fix // as the rule gave it
}

// Applied records a fix that ran, wholly or in part.
type Applied struct {
	Kind         fix.Kind
	Title        string
	JournalID    string
	Undo         []string // the commands that reverse the fix
	Irreversible []string // the effects that cannot be reversed
	// NextPlanChanges are the changes that the next plan has because of the fix.
	NextPlanChanges []executor.Change
	// Afterwards is what the user must now know or do.
	Afterwards string
}

// Unresolved reports whether the finding is neither fixed nor ignored.
func (f Finding) Unresolved() bool { return f.Status == StatusOpen || f.Status == StatusFailed }

// Finding returns the finding with an ID, or nil.
func (d *Diagnosis) Finding(id string) *Finding {
	if i := slices.IndexFunc(d.Findings, func(f Finding) bool { return f.ID() == id }); i >= 0 {
		return &d.Findings[i]
	}
	return nil
}

// Unresolved reports whether there is an unresolved finding of that severity or a higher one.
func (d *Diagnosis) Unresolved(least detect.Severity) bool {
	return slices.ContainsFunc(d.Findings, func(f Finding) bool { return f.Unresolved() && f.Severity >= least })
}

// Failed reports whether a repair ran and failed.
func (d *Diagnosis) Failed() bool {
	return slices.ContainsFunc(d.Findings, func(f Finding) bool { return f.Status == StatusFailed })
}

// blocksRepairs reports whether this finding must be resolved before any other finding's fix may run.
func (f Finding) blocksRepairs() bool {
	return f.origin.BlocksRepairs && f.Rule == f.origin.ID && f.Severity == detect.Error && f.Unresolved() &&
		!f.AllowsOtherFixes
}

func sortFindings(findings []Finding) {
	urgency := func(f Finding) int {
		if f.blocksRepairs() {
			return int(detect.Error) + 1
		}
		return int(f.Severity)
	}
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(urgency(b), urgency(a)), cmp.Compare(b.Rank, a.Rank), cmp.Compare(a.Rule, b.Rule),
			cmp.Compare(a.Subject, b.Subject))
	})
}

// present masks a finding and turns its fixes into offers.
func present(found originated, snapshot *terraform.Snapshot, masker *secret.Masker) Finding {
	f := Finding{Finding: found.Finding, Status: StatusOpen, origin: found.origin}
	for _, text := range []*string{&f.Title, &f.Summary, &f.Advice, &f.Sides.Config, &f.Sides.State, &f.Sides.Live} {
		*text = masker.Mask(*text)
	}
	f.Location.File = secret.Clean(f.Location.File)
	f.Evidence, f.Chain, f.Attributes, f.Fixes = masker.MaskAll(f.Evidence), masker.MaskAll(f.Chain), nil, nil
	f.Group, f.Cause = masker.Mask(f.Group), maskLinks(f.Cause, masker)
	for _, a := range found.Attributes {
		f.Attributes = append(f.Attributes, detect.Attribute{
			Name: masker.Mask(a.Name), Config: masker.Mask(a.Config),
			State: masker.Mask(a.State), Live: masker.Mask(a.Live),
			Came: masker.MaskAll(a.Came), Went: masker.MaskAll(a.Went), WidensAccess: a.WidensAccess,
		})
	}
	for _, offered := range found.Fixes {
		f.Offers = append(f.Offers, offerOf(offered, found.origin, snapshot, masker))
	}
	return f
}

func maskLinks(links []detect.Link, masker *secret.Masker) []detect.Link {
	return lists.Map(links, func(link detect.Link) detect.Link {
		for _, text := range []*string{&link.Address, &link.Attribute, &link.From, &link.To} {
			*text = masker.Mask(*text)
		}
		link.Location.File = secret.Clean(link.Location.File)
		return link
	})
}

func offerOf(offered fix.Fix, origin *detect.Rule, snapshot *terraform.Snapshot, masker *secret.Masker) Offer {
	offer := Offer{
		Kind: offered.Kind, Risk: offered.Risk, Title: masker.Mask(offered.Title),
		Steps: masker.MaskAll(offered.CommandsIn(snapshot)), fix: offered,
		Initialises: offered.Initialises(), OnRequest: origin.OnRequest || offered.OnRequest,
		Guess: offered.Guess, SpansRoots: offered.SpansRoots(),
		Manual: slices.ContainsFunc(offered.Files(), func(file string) bool {
			return snapshot.Editable(file) != nil
		}),
	}
	if offered.NeedsRun() && snapshot.CannotApply() != nil {
		offer.Manual, offer.NeedsRun = true, true
	}
	for _, object := range offered.Imports() {
		offer.Imports = append(offer.Imports, terraform.Import{Address: object.Address, ID: masker.Mask(object.ID)})
	}
	return offer
}
