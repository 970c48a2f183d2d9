package repair

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/fix"
	"tfrepair/internal/fix/executor"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
)

// A Policy decides what may run, for the app and for --fix alike.
//
// A destructive fix also needs the user to name its finding. In the app, the user types the name. With --fix, the
// user gives an --only that has no wildcard and selects no other finding, and works on one root.
type Policy struct {
	// Allow is the highest risk that a fix may have.
	Allow fix.Risk
	// Use is the kind of fix to run instead of the recommended fix.
	Use fix.Kind
	// Attributes are patterns that limit the fix that Use names to some of a finding's attributes.
	Attributes []string
	// DryRun stops --fix after the first preview, and puts that preview in the Diagnosis.
	DryRun bool
	// Expect is the digest of a dry run. If the steps differ from that dry run's, nothing runs.
	Expect string
}

// The policies for the app, where the user sees a preview before anything runs.
var (
	// OneFix is for a single fix that the user picked.
	OneFix = Policy{Allow: fix.Destructive}
	// Selection is for several fixes that the user picked to run together.
	Selection = Policy{Allow: fix.Review}
	// AllSafe is for all the fixes that --fix would run with no other flag.
	AllSafe = Policy{Allow: fix.Safe}
)

// The reasons for which a Policy stops a repair.
var (
	ErrNotApproved  = errors.New("the repair is not the one that was approved, so nothing was changed")
	ErrNotNamed     = errors.New("a destructive fix runs only if its finding is named")
	ErrSeveralRoots = errors.New("a destructive fix is allowed in one root at a time")
)

// A Choice picks one offer of one finding of the last diagnosis.
type Choice struct {
	Finding string // its ID
	Offer   int    // an index into its Offers
	// Attributes, if set, is used instead of Offer. It has a kind of fix, or "", for each attribute of the
	// finding.
	Attributes []fix.Kind
	// Limit is the highest risk that the fix may have after its preview.
	Limit fix.Risk
	// ImportIDs corrects the IDs of objects that the offer imports.
	ImportIDs map[addrs.Address]string
}

// WithImportIDs returns the choice with other import IDs. No rule has checked the objects with those IDs, so the
// fix will need a review, and the limit is raised to allow that.
func (c Choice) WithImportIDs(ids map[addrs.Address]string) Choice {
	c.ImportIDs, c.Limit = ids, max(c.Limit, fix.Review)
	return c
}

// Admits reports whether an offer may be previewed under the policy.
func (p Policy) Admits(offer Offer) bool { return offer.Risk <= p.Allow && !offer.Manual }

// Pick returns the choice of one of a finding's offers.
func (p Policy) Pick(f *Finding, offer int) Choice {
	return Choice{Finding: f.ID(), Offer: offer, Limit: p.Allow}
}

// Choose returns the fix that the policy chooses for a finding without asking the user. If it chooses none, why
// gives the reason. why is "" if there was nothing to choose from.
func (p Policy) Choose(f *Finding) (choice Choice, ok bool, why string) {
	if f.Excluded || !f.Unresolved() || len(f.Offers) == 0 && (!f.HasChoiceByAttribute() || !p.leavesOut(f)) {
		return choice, false, ""
	}
	if p.leavesOut(f) {
		return p.chooseAttributes(f)
	}
	i := slices.IndexFunc(f.Offers, func(o Offer) bool {
		return p.Use == "" || o.Kind == p.Use || o.fix.Alias == p.Use
	})
	switch {
	case i < 0:
		return choice, false, fmt.Sprintf("it has no fix of the kind %s", p.Use)
	case f.Offers[i].Failed && p.Use == "":
		return choice, false, cmp.Or(f.Reason, "its fix has failed before")
	case f.Offers[i].Guess:
		return choice, false, "only you can decide which objects are the same: choose in the app, or use --pair"
	case f.Offers[i].fix.OnRequest && p.Use == "":
		return choice, false, "none of its fixes is recommended, so --use must name one"
	case f.Offers[i].OnRequest && p.Use == "":
		return choice, false, "its fixes revert or apply your own change, so --use must name one"
	case f.Offers[i].Risk > p.Allow:
		return choice, false, notAllowed(f, f.Offers[i].Risk)
	}
	return p.Pick(f, i), true, ""
}

// unnamed returns the policy for a finding that the user has not named.
func (p Policy) unnamed() Policy {
	p.Allow = min(p.Allow, fix.Review)
	return p
}

// FitsSeveralRoots returns ErrSeveralRoots if the policy allows destructive fixes. Such a fix needs the name of
// its finding, and a name may refer to a different finding in each root.
func (p Policy) FitsSeveralRoots() error {
	if p.Allow != p.unnamed().Allow {
		return ErrSeveralRoots
	}
	return nil
}

// NamesToConfirm lists the names that the user must type before a preview may run: the subject of each finding
// whose fix is destructive.
func NamesToConfirm(preview *executor.Preview) []string {
	destructive := lists.Where(preview.Runnable(), func(job *executor.Job) bool { return job.Risk == fix.Destructive })
	return lists.Map(destructive, func(job *executor.Job) string {
		_, subject, _ := strings.Cut(job.Finding, ":")
		return subject
	})
}

// checkNamed refuses a round that has a destructive fix whose finding was not named. Every round is checked.
func checkNamed(preview *executor.Preview, named []string) error {
	for _, name := range NamesToConfirm(preview) {
		if !slices.Contains(named, name) {
			return fmt.Errorf("%w, and %s was not named", ErrNotNamed, name)
		}
	}
	return nil
}

// isNamedExactly reports whether one of the patterns is exactly a name of this finding, and of no other finding.
func isNamedExactly(f *Finding, only []string, all []Finding) bool {
	return slices.ContainsFunc(namesOf(f.Finding), func(name string) bool {
		sharesName := func(other Finding) bool {
			return other.ID() != f.ID() && !other.Excluded && slices.Contains(namesOf(other.Finding), name)
		}
		return slices.Contains(only, name) && !slices.ContainsFunc(all, sharesName)
	})
}

func (p Policy) checkApproval(digest string) error {
	if p.Expect == "" || p.Expect == digest {
		return nil
	}
	return fmt.Errorf("%w: its digest is now %s, not %s; review a new --dry-run",
		ErrNotApproved, cmp.Or(digest, "empty"), p.Expect)
}

// forRoot turns the approval of a project's digest into that of one root's.
func (p Policy) forRoot(digest string) Policy {
	if p.Expect != "" {
		p.Expect = digest
	}
	return p
}

func notAllowed(f *Finding, risk fix.Risk, why ...string) string {
	reason := "its fix needs --allow " + risk.String()
	if risk == fix.Destructive {
		reason += " and " + fix.Shell("--only", f.ID())
	}
	if len(why) > 0 {
		reason += ". " + strings.TrimSuffix(strings.Join(why, " "), ".")
	}
	return reason
}
