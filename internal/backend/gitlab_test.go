package backend_test

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"testing"

	"tfrepair/internal/backend"
)

// onGitLab serves a state at serial 4 that lacks version 2, and answers GraphQL with the given description.
func onGitLab(t *testing.T, settings, description string) backend.Backend {
	t.Helper()
	return backend.New(scripted(t, "http", settings, func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		switch {
		case r.URL.Path == "/api/graphql" && r.Header.Get("Authorization") == "Bearer t":
			wantSame(t, "the variables", r.URL.Query().Get("variables"), `{"name":"s","project":"g/p"}`)
			fmt.Fprintf(w, `{"data":{"project":{"terraformState":%s}}}`, description)
		case password != "t":
			w.WriteHeader(http.StatusUnauthorized)
		case strings.HasSuffix(r.URL.Path, "/versions/2"):
			http.NotFound(w, r)
		default:
			fmt.Fprint(w, `{"serial":4}`)
		}
	}))
}

func TestGitLab(t *testing.T) {
	b := onGitLab(t, gitlabBlock, `{"lockedAt":"2020-01-02T00:00:00Z","lockedByUser":{"username":"ann"},
		"id":"gid://gitlab/Terraform::State/1","permanentDeletionAt":"2020-01-09T00:00:00Z",
		"versions":{"nodes":[{"serial":4,"createdByUser":{"username":"bo"}},{"serial":3}],"pageInfo":{"hasNextPage":true}}}`)
	if lock, err := b.Lock(t.Context()); err != nil || lock.Who != "ann" || lock.Created.Day() != 2 || lock.ID != "" {
		t.Errorf("the lock is %+v, %v", lock, err)
	}
	wantSame(t, "the versions", outline(t, b, 0), "4*(bo) 3 2 1")
	if _, err := b.ReadVersion(t.Context(), "2"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a gap gives %v", err)
	}
	deleted, err := b.SoftDeleted(t.Context())
	if err != nil || len(deleted) != 1 || deleted[0].Deadline.Day() != 9 ||
		!strings.Contains(strings.Join(deleted[0].Restore, " "), "Terraform::State/1") {
		t.Errorf("the soft deletions are %+v, %v", deleted, err)
	}
	if lock, err := onGitLab(t, gitlabBlock, `null`).Lock(t.Context()); lock != nil || err != nil {
		t.Errorf("a state that does not exist has the lock %+v, %v", lock, err)
	}
}

func TestGitLabWithAJobToken(t *testing.T) {
	b := onGitLab(t, `{"address":"https://gitlab-ci-token:t@git.test/api/v4/projects/1/terraform/state/s"}`, "")
	if _, err := b.Lock(t.Context()); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("the lock gives %v", err)
	}
	wantSame(t, "the versions", outline(t, b, 3), "4* 3 2")
}
