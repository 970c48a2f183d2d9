package repair

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"tfrepair/internal/detect"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfstate"
	"tfrepair/internal/words"
)

// Peers holds the states of roots that are worked on together, by name, so that
// none takes an object that another owns. The zero Peers is ready to use, and is
// safe for concurrent use.
type Peers struct {
	mu    sync.Mutex
	peers map[string]peer
}

// A peer is one root's state, and where it is kept.
type peer struct {
	state *tfstate.State // nil if it could not be read
	place string
}

// sharesStateWith needs both tests. A state that was split by copying keeps its
// lineage in a new place, and a backend that takes its address from the
// environment shows the same place for different states.
func (p peer) sharesStateWith(q peer) bool {
	return p.place == q.place && (p.state == nil || q.state == nil || p.state.Lineage == q.state.Lineage)
}

// Expect names a root whose state is unknown until a Read succeeds.
func (p *Peers) Expect(name string) { p.set(name, peer{}) }

// Read records a root's state as it is now. It fails only if the root could not
// be looked at, as when its init failed. After a failed read the last good one
// stands, since what the root owned then is still not for others to take.
func (p *Peers) Read(ctx context.Context, name string, s *Session) error {
	snapshot, err := s.look(s.masked(ctx), runner.ScanOptions{NoPlan: true})
	if err != nil {
		return s.masker.MaskError(err)
	}
	if snapshot.StateErr == nil {
		p.set(name, peer{snapshot.State, s.place()})
	}
	return nil
}

// Known reports whether a root's state has been read.
func (p *Peers) Known(name string) bool { return p.all()[name].state != nil }

// Introduce has a root's next scans compare it with the others.
func (p *Peers) Introduce(name string, s *Session) {
	peers := p.all()
	own := peer{peers[name].state, s.place()}
	s.opts.Detect.Others, s.unread = nil, nil
	for _, other := range slices.Sorted(maps.Keys(peers)) {
		switch them := peers[other]; {
		case other == name:
		case them.state == nil:
			s.unread = append(s.unread, other)
		case !them.sharesStateWith(own):
			s.opts.Detect.Others = append(s.opts.Detect.Others, detect.OtherRoot{Name: other, State: them.state})
		}
	}
}

// qualify adds, to a finding that takes an object for nobody's, that some roots
// could not be asked.
func (s *Session) qualify(f *originated) {
	if len(s.unread) > 0 && f.origin.TakesOwnership && !f.IsUnchecked() {
		f.Evidence = append(slices.Clip(f.Evidence), "it may belong to a root whose state could not be read: "+words.Few(s.unread, maxListed))
	}
}

func (p *Peers) set(name string, to peer) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.peers == nil {
		p.peers = map[string]peer{}
	}
	p.peers[name] = to
}

func (p *Peers) all() map[string]peer {
	p.mu.Lock()
	defer p.mu.Unlock()
	return maps.Clone(p.peers)
}

func (s *Session) place() string {
	backend := s.root.Backend()
	return cmp.Or(backend.StateFile, backend.ID+" workspace="+s.root.Workspace)
}
