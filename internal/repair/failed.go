package repair

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"tfrepair/internal/detect"
	"tfrepair/internal/disk"
	"tfrepair/internal/fix"
	"tfrepair/internal/fix/executor"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfconfig"
)

// failureWindow is how long a failure is held against a fix. Servers and
// registries change too, and nothing here shows when they do.
const failureWindow = 24 * time.Hour

// circumstances is a digest of what a person would change to make a failed fix work.
type circumstances []byte

func circumstancesOf(s *terraform.Snapshot) circumstances {
	hash := sha256.New()
	methods, _ := s.CLIConfig().Methods() // a configuration that cannot be read names none
	fmt.Fprintf(hash, "%s %#v %q\n", s.Engine, methods, s.BackendConfig)
	files := []string{tfconfig.LockFile}
	for _, module := range s.Config.Modules {
		for _, name := range tfconfig.Files(disk.Resolve(s.Dir, module.Dir), s.Engine.IsOpenTofu()) {
			files = append(files, filepath.Join(module.Dir, name))
		}
	}
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		content, _ := os.ReadFile(disk.Resolve(s.Dir, file)) // a missing file counts as an empty one
		fmt.Fprintf(hash, "%q %q\n", file, content)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Config.Root.Variables)) {
		fmt.Fprintf(hash, "%q %s\n", name, s.Variable(name).Reveal())
	}
	return hash.Sum(nil)
}

// of identifies an attempt at a fix in these circumstances.
func (c circumstances) of(f fix.Fix) string {
	sum := sha256.Sum256(append(slices.Clip(c), f.Signature()...))
	return fmt.Sprintf("%x", sum[:12])
}

// rememberFailures tells the journal of the fixes that would fail again: those whose error
// says so, and those that the new diagnosis asks for as if they had not run. It records the
// circumstances before the run too, since an undo brings them back.
func (s *Session) rememberFailures(preview *executor.Preview, before circumstances) error {
	after := sync.OnceValue(func() circumstances { return circumstancesOf(s.pass.Snapshot) })
	for _, job := range preview.Jobs {
		o := s.outcomes[job.Finding]
		if job.JournalID == "" || o == nil || o.status != StatusFailed {
			continue
		}
		if !job.WouldFailAgain() && (job.Err != nil || !s.offers(job.Finding, o.tried)) {
			continue
		}
		record, err := s.journal()
		if err != nil {
			return err
		}
		futility := journal.Futility{Reason: o.reason, Attempts: []string{before.of(o.tried), after().of(o.tried)}}
		if err := record.MarkFutile(job.JournalID, job.Finding, futility); err != nil {
			return err
		}
	}
	return nil
}

// offers reports whether the last scan has that very fix for a finding.
func (s *Session) offers(id string, tried fix.Fix) bool {
	return slices.ContainsFunc(s.findings, func(f Finding) bool {
		return f.ID() == id && slices.ContainsFunc(f.Offers, func(o Offer) bool { return o.fix.Same(tried) })
	})
}

// withholdFailed marks the offers that have failed before, in the same circumstances.
func withholdFailed(findings []Finding, repairs []Repair, pass *detect.Pass) {
	type attempt struct{ finding, kind string }
	seen, reasons := map[attempt]bool{}, map[string]string{}
	for _, repair := range repairs {
		for _, record := range repair.Fixes {
			last := !seen[attempt{record.Finding, record.Kind}]
			seen[attempt{record.Finding, record.Kind}] = true
			if !last || pass.Now.Sub(repair.Time) > failureWindow {
				continue
			}
			for _, digest := range record.Futility.Attempts {
				reasons[digest] = cmp.Or(reasons[digest], fmt.Sprintf(
					"its %s fix failed in repair %s, and no file or variable has changed since: %s",
					record.Kind, repair.ID, record.Futility.Reason))
			}
		}
	}
	if len(reasons) == 0 {
		return
	}
	now := circumstancesOf(pass.Snapshot)
	for i := range findings {
		f := &findings[i]
		for j, offer := range f.Offers {
			if reason := reasons[now.of(offer.fix)]; reason != "" {
				f.Offers[j].Failed, f.Reason = true, cmp.Or(f.Reason, reason)
			}
		}
	}
}

// withFailed returns a copy of the offers in which a fix is marked as failed.
func withFailed(offers []Offer, tried fix.Fix) []Offer {
	offers = slices.Clone(offers)
	for i := range offers {
		offers[i].Failed = offers[i].Failed || offers[i].fix.Same(tried)
	}
	return offers
}

// pastFixes lists the journal's fixes for the rules, newest first.
func (s *Session) pastFixes() []detect.PastFix {
	repairs, _ := s.repairs("") // a journal that cannot be read tells of none
	var past []detect.PastFix
	for _, repair := range repairs {
		for _, record := range repair.Fixes {
			past = append(past, detect.PastFix{
				Kind: fix.Kind(record.Kind), Basis: record.Basis, Error: record.Error, Imported: record.Imported(),
				Time: repair.Time,
			})
		}
	}
	return past
}

// followBackend copies a repair that ran init to the journal of the backend that init
// has recorded. Until then, the root was taken for one with a local state.
func (s *Session) followBackend(preview *executor.Preview, was *journal.Journal) error {
	now, err := s.journal()
	if err != nil || now.Dir() == was.Dir() {
		return err
	}
	for _, job := range preview.Jobs {
		if job.JournalID != "" && job.Fix.Initialises() {
			if err := now.CopyFrom(was, job.JournalID); err != nil {
				return err
			}
		}
	}
	return nil
}
