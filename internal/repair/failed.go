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

// failureWindow is how long a failed fix stays marked as failed. It is limited because a server or a registry may
// have changed, and tfrepair cannot detect that.
const failureWindow = 24 * time.Hour

// circumstances is a digest of the things that a user would change to make a failed fix work: the engine, its
// settings, the configuration and the variables.
type circumstances []byte

func circumstancesOf(s *terraform.Snapshot) circumstances {
	hash := sha256.New()
	methods, _ := s.CLIConfig().Methods() // an unreadable CLI configuration counts as an empty one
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

// rememberFailures records in the journal the fixes that would fail again. A fix would fail again if its error
// says so, or if the new diagnosis offers the same fix. The circumstances before the run are recorded too, because
// an undo restores them.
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

// offers reports whether the last scan offers exactly the same fix for a finding.
func (s *Session) offers(id string, tried fix.Fix) bool {
	return slices.ContainsFunc(s.findings, func(f Finding) bool {
		return f.ID() == id && slices.ContainsFunc(f.Offers, func(o Offer) bool { return o.fix.Same(tried) })
	})
}

// markFailedOffers marks the offers that have failed before, in the same circumstances.
func markFailedOffers(findings []Finding, repairs []Repair, pass *detect.Pass) {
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
