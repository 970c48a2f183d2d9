package repair

import (
	"cmp"
	"context"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfplan"
)

// scanned runs a scan of the member's root, and keeps the plan in case another root asks for it. To save memory,
// it keeps only a plan that creates, deletes or forgets an object, or that would take another remote run.
func (m *member) scanned(look func() (*terraform.Snapshot, error)) (*terraform.Snapshot, error) {
	m.planning.Lock()
	defer m.planning.Unlock()
	snapshot, err := look()
	m.planned.Store(nil)
	addsOrRemoves := func(c *tfplan.Change) bool {
		return c.Action == tfplan.Create || c.Action == tfplan.Delete || c.Action == tfplan.Forget
	}
	if err == nil && len(m.project.members) > 1 &&
		(snapshot.Plan.Remote || slices.ContainsFunc(snapshot.Plan.Changes, addsOrRemoves)) {
		m.planned.Store(snapshot)
	}
	return snapshot, err
}

// plan returns the member's last plan. It waits for a plan that is running, and makes a plan if there is none.
func (m *member) plan(ctx context.Context) (*terraform.Snapshot, error) {
	m.asked.Lock()
	defer m.asked.Unlock()
	m.planning.Lock()
	snapshot := m.planned.Load()
	m.planning.Unlock()
	if snapshot != nil {
		return snapshot, nil
	}
	result := m.do(ctx, func(ctx context.Context, s *Session) (_ *Diagnosis, err error) {
		// The root's own diagnosis may make its plan before this scan begins.
		snapshot, err = s.look(s.masked(ctx), runner.ScanOptions{Recent: m.planned.Load})
		return nil, s.masker.MaskError(err)
	})
	m.planned.Store(snapshot)
	return snapshot, result.Err
}

// peer lets the session's rules see another root's plan.
func (s *Session) peer(ctx context.Context, other *member) (*detect.Pass, error) {
	snapshot, err := other.plan(ctx)
	if err != nil {
		return nil, err
	}
	s.learn(snapshot)
	s.peers.Store(other, true)
	opts := other.options.Detect
	opts.ReadWorkspaces = func(ctx context.Context) (rivals detect.Rivals) {
		result := other.do(ctx, func(ctx context.Context, theirs *Session) (*Diagnosis, error) {
			rivals = theirs.readWorkspaces(ctx, snapshot)
			return nil, nil
		})
		if result.Err != nil {
			rivals.Unread = []string{"the other workspaces of the root " + other.Name}
		}
		return rivals
	}
	return detect.NewPass(snapshot, runner.Offline(snapshot), opts), nil
}

// forgetPeers drops the other roots' plans and loads their configurations again, because the user may have edited
// them since the last scan.
func (m *member) forgetPeers() {
	for _, other := range m.project.members {
		stored := other.stored.Load()
		if other == m || stored == nil {
			continue
		}
		other.planned.Store(nil)
		if files, err := terraform.Load(stored.files.Root, stored.files.Inputs); err == nil {
			other.stored.CompareAndSwap(stored,
				&storedState{stored.state, stored.place, files.WithState(stored.state, nil)})
		}
	}
}

// outdatePeers marks for a new scan the roots whose plans this session has used. A repair here may have changed
// their findings.
func (s *Session) outdatePeers() {
	for other := range s.peers.Range {
		other.(*member).outdated.Store(true)
	}
}

// rescan diagnoses a root again after another root's repair has affected it. It keeps the outcomes of the root's
// earlier repairs.
func (m *member) rescan(ctx context.Context, earlier Result) Result {
	result := m.do(ctx, func(ctx context.Context, s *Session) (*Diagnosis, error) { return s.Scan(ctx, nil) })
	if earlier.Err != nil || earlier.Diagnosis == nil {
		return earlier
	}
	if result.Err != nil {
		return Result{earlier.Diagnosis, result.Err}
	}
	d := result.Diagnosis
	attempted := lists.Where(earlier.Diagnosis.Findings, func(f Finding) bool {
		return f.Applied != nil || f.Status == StatusFailed
	})
	ids, reasons := idsOf(attempted), map[string]string{}
	for _, f := range earlier.Diagnosis.Findings {
		reasons[f.ID()] = f.Reason
	}
	d.Findings = slices.DeleteFunc(d.Findings, func(f Finding) bool { return ids[f.ID()] })
	for i, f := range d.Findings {
		d.Findings[i].Reason = cmp.Or(f.Reason, reasons[f.ID()])
	}
	d.Findings = append(d.Findings, attempted...)
	sortFindings(d.Findings)
	return result
}
