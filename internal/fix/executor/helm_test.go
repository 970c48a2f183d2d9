package executor_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"tfrepair/internal/fix"
	"tfrepair/internal/fix/executor"
	"tfrepair/internal/service/httpapi"
	"tfrepair/internal/service/kubeapi"
	"tfrepair/internal/terraform/addrs"
)

// A pendingRelease is a cluster whose release has a deployed revision, and a pending one.
type pendingRelease struct {
	*fakeRoot
	url      string
	versions map[int]string // the resourceVersion of each revision
	// raced is set if Helm writes the record just before the delete arrives.
	raced bool
}

func newPendingRelease(t *testing.T) *pendingRelease {
	r := &pendingRelease{fakeRoot: newFake(t), versions: map[int]string{1: "10", 2: "20"}}
	server := httptest.NewServer(r)
	t.Cleanup(server.Close)
	r.url = server.URL
	return r
}

func (r *pendingRelease) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	body, _ := io.ReadAll(request.Body)
	switch {
	case request.Method == http.MethodDelete && r.raced && strings.Contains(string(body), `"resourceVersion": "20"`):
		w.WriteHeader(http.StatusConflict)
	case request.Method == http.MethodDelete:
		delete(r.versions, 2)
	case request.Method == http.MethodPost && strings.Contains(string(body), "the values"):
		r.versions[2] = "21"
	case strings.HasSuffix(request.URL.Path, "/secrets"):
		var items []string
		for revision, version := range r.versions {
			items = append(items, fmt.Sprintf(`{"metadata": {"name": "sh.helm.release.v1.web.v%d", "uid": "u%s",
				"resourceVersion": %[2]q, "labels": {"name": "web", "version": "%[1]d", "status": %[3]q}}}`,
				revision, version, map[int]string{1: "deployed", 2: "pending-upgrade"}[revision]))
		}
		fmt.Fprintf(w, `{"items": [%s]}`, strings.Join(items, ","))
	case r.versions[2] == "":
		http.NotFound(w, request)
	default:
		fmt.Fprint(w, `{"data": {"release": "the values"}}`)
	}
}

func (r *pendingRelease) env() executor.Env {
	env := r.fakeRoot.env()
	env.Own.Kube = func(ctx context.Context, _ addrs.ProviderConfig) (*kubeapi.Cluster, error) {
		getenv := func(name string) string { return map[string]string{"KUBE_HOST": r.url}[name] }
		return kubeapi.ConnectProvider(ctx, kubeapi.Helm3, httpapi.Settings{Getenv: getenv})
	}
	return env
}

func (r *pendingRelease) previewUnlock() *executor.Preview {
	var follows string
	if version := r.versions[1]; version != "" {
		follows = "u" + version
	}
	jobs := jobsOf([]fix.Step{fix.DropRevision{
		Cluster: fix.Cluster{Server: r.url}, ResourceVersion: "20", Follows: follows,
		Record: kubeapi.Record{Resource: "secrets", Namespace: "shop", Release: "web", Revision: 2, UID: "u20"},
	}})
	jobs[0].Limit = fix.Destructive
	preview, err := executor.Prepare(r.t.Context(), r.env(), jobs)
	r.must(err)
	return preview
}

func TestARevisionThatHelmWritesMeanwhileIsKept(t *testing.T) {
	for name, meanwhile := range map[string]func(*pendingRelease){
		"after the preview":   func(r *pendingRelease) { r.versions[2] = "30" },
		"after the last look": func(r *pendingRelease) { r.raced = true },
	} {
		t.Run(name, func(t *testing.T) {
			r := newPendingRelease(t)
			preview := r.previewUnlock()
			meanwhile(r)
			r.must(preview.Run(t.Context()))
			wantOutcomes(t, preview, "failed")
			if len(r.versions) != 2 || r.lastEntry().Wrote() {
				t.Errorf("the revisions are %v, and the journal has a write: %t", r.versions, r.lastEntry().Wrote())
			}
		})
	}
}

func TestUndoOfAnUnlock(t *testing.T) {
	for name, tt := range map[string]struct {
		since func(*pendingRelease)
		want  error
	}{
		"nothing has happened": {func(*pendingRelease) {}, nil},
		"a later upgrade":      {func(r *pendingRelease) { r.versions[3] = "30" }, executor.ErrBuiltOn},
		"an uninstall":         {func(r *pendingRelease) { clear(r.versions) }, executor.ErrChanged},
		"a new install":        {func(r *pendingRelease) { r.versions[1] = "40" }, executor.ErrChanged},
		"another context":      {func(r *pendingRelease) { r.url += "/other" }, executor.ErrChanged},
		"put back by hand":     {func(r *pendingRelease) { r.versions[2] = "21" }, executor.ErrIrreversible},
	} {
		t.Run(name, func(t *testing.T) {
			r := newPendingRelease(t)
			r.must(r.previewUnlock().Run(t.Context()))
			wantEqual(t, "the revisions after the unlock", len(r.versions), 1)
			tt.since(r)
			preview, err := executor.PrepareUndo(t.Context(), r.env(), "")
			if !errors.Is(err, tt.want) {
				t.Fatalf("undo gives %v, want %v", err, tt.want)
			} else if err == nil {
				r.must(preview.Run(t.Context()))
				wantEqual(t, "the restored revision", r.versions[2], "21")
			}
		})
	}
}

// With max_history, Helm may have pruned every earlier record.
func TestUndoOfAnUnlockThatLeftNoRecord(t *testing.T) {
	r := newPendingRelease(t)
	delete(r.versions, 1)
	r.must(r.previewUnlock().Run(t.Context()))
	preview, err := executor.PrepareUndo(t.Context(), r.env(), "")
	r.must(err)
	r.must(preview.Run(t.Context()))
	wantEqual(t, "the restored revision", r.versions[2], "21")
}
