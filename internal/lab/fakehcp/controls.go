package fakehcp

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"

	slug "github.com/hashicorp/go-slug"

	"tfrepair/internal/lists"
)

// Set changes a workspace's settings, and makes the workspace if there is none.
func (s *Server) Set(name string, change func(*Settings)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.named(name) == nil {
		s.addWorkspace(name)
	}
	change(&s.named(name).Settings)
}

// Holder returns who has a workspace's lock.
func (s *Server) Holder(name string) (holder Holder) {
	s.Set(name, func(settings *Settings) { holder = settings.Holder })
	return holder
}

// Workspaces lists the names.
func (s *Server) Workspaces() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return lists.Map(s.workspaces, func(w *workspace) string { return w.name })
}

// Delete removes a workspace.
func (s *Server) Delete(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.workspaces = slices.DeleteFunc(s.workspaces, func(w *workspace) bool { return w.name == name })
}

// Queue starts a run of a directory's files, as a commit to a connected repository does, and returns its ID.
func (s *Server) Queue(name, dir string, options RunOptions) (string, error) {
	var archive bytes.Buffer
	if _, err := slug.Pack(dir, &archive, true); err != nil {
		return "", err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	w, c := s.named(name), &configuration{id: s.newID("cv")}
	if w.VCS {
		c.commit = fmt.Sprintf("%.20x", sha256.Sum256(archive.Bytes()))
	}
	s.configurations[c.id], s.blobs[c.id], w.configuration = c, archive.Bytes(), c
	options.Message = "Queued by the test"
	return s.startRun(w, c, options).ID, nil
}

// Runs lists the runs of all workspaces, oldest first.
func (s *Server) Runs() []Run {
	s.mu.Lock()
	defer s.mu.Unlock()
	return lists.Map(s.runs, func(r *run) Run { return r.Run })
}

// Settled reports whether a run has ended, or waits for confirmation.
func (r Run) Settled() bool { return !r.isActive() }

// Store adds a state version, as an upload by the user would, and returns its ID. With no content it stays pending.
func (s *Server) Store(name string, serial int, content []byte) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.addVersion(s.named(name), serial, "", content).id
}

// State returns a workspace's current state, or nil.
func (s *Server) State(name string) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	if current := s.current(s.named(name)); current != nil {
		return s.blobs[current.id]
	}
	return nil
}

// Throttle answers every nth request that tfrepair itself sends with status 429.
func (s *Server) Throttle(n int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.throttled = n
}

// Requests lists the requests that tfrepair itself sent, each as its method and its path.
func (s *Server) Requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// StrayTokens counts the times that tfrepair has sent the token to the second address.
func (s *Server) StrayTokens() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.strayTokens
}
