package fakegrafana

import (
	"maps"
	"net/http"
	"slices"
	"time"
)

// ShiftClock sets the offset of the server's clock from the real clock. A token that is created while the clock is in
// the past can be really expired when the offset is 0 again.
func (s *Server) ShiftClock(offset time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.offset = offset
}

// Tokens returns a copy of every token, by name.
func (s *Server) Tokens() map[string]Token {
	s.mu.Lock()
	defer s.mu.Unlock()
	tokens := map[string]Token{}
	for _, token := range s.tokens {
		tokens[token.Name] = *token
	}
	return tokens
}

// Folders returns every folder's title, by UID.
func (s *Server) Folders() map[string]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	titles := map[string]string{}
	for uid, row := range s.folders {
		titles[uid] = row.Title
	}
	return titles
}

// Dashboards lists every dashboard's UID.
func (s *Server) Dashboards() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.dashboards))
}

// Expire makes the token expire now. Like the other methods that take a name, it panics if nothing has that name.
func (s *Server) Expire(token string) {
	s.editToken(token, func(t *Token) { t.Expires = s.now().Add(-time.Second) })
}

// Revoke refuses the token but keeps listing it.
func (s *Server) Revoke(token string) { s.editToken(token, func(t *Token) { t.Revoked = true }) }

// DeleteToken deletes the token.
func (s *Server) DeleteToken(token string) {
	s.editToken(token, func(t *Token) { delete(s.tokens, t.ID) })
}

func (s *Server) editToken(name string, edit func(*Token)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	token := s.tokenNamed(name)
	if token == nil {
		panic("fakegrafana: no token is named " + name)
	}
	edit(token)
}

// DeleteAccount deletes the service account and its tokens.
func (s *Server) DeleteAccount(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	row := s.accountNamed(name)
	if row == nil {
		panic("fakegrafana: no service account is named " + name)
	}
	s.deleteAccount(row)
}

// Calls lists the requests since ClearCalls, apart from health checks.
func (s *Server) Calls() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}

// Writes lists the requests since ClearCalls that tried to change something.
func (s *Server) Writes() []Call {
	return slices.DeleteFunc(s.Calls(), func(call Call) bool { return call.Method == http.MethodGet })
}

// ClearCalls empties the call log.
func (s *Server) ClearCalls() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls = nil
}
