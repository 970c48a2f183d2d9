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

func googleUser(name string) string {
	return `{"type":"authorized_user","client_id":"c","client_secret":"s","refresh_token":"` + name + `"}`
}

func TestGCSLogsInAsTheBackendDoes(t *testing.T) {
	for _, tt := range []struct {
		settings string
		env      []string
		want     string
	}{
		{`,"access_token":"block"`, []string{"GOOGLE_OAUTH_ACCESS_TOKEN=env"}, "block"},
		{`,"credentials":"file.json"`, []string{"GOOGLE_OAUTH_ACCESS_TOKEN=env"}, "env"},
		{`,"credentials":"~/file.json"`, []string{"GOOGLE_BACKEND_CREDENTIALS=" + googleUser("backend")}, "file"},
		{
			``, []string{"GOOGLE_BACKEND_CREDENTIALS=" + googleUser("backend"), "GOOGLE_CREDENTIALS=file.json"},
			"backend",
		},
		{``, []string{"GOOGLE_APPLICATION_CREDENTIALS=file.json"}, "file"},
		{``, nil, "gcloud"},
		{``, []string{"GOOGLE_IMPERSONATE_SERVICE_ACCOUNT=robot"}, "robot-for-gcloud"},
	} {
		var got string
		config := scripted(t, "gcs", `{"bucket":"b"`+tt.settings+`}`, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
			switch r.URL.Host + r.URL.Path {
			case "oauth2.googleapis.com/token":
				fmt.Fprintf(w, `{"access_token":%q}`, r.FormValue("refresh_token"))
			case "iamcredentials.googleapis.com/v1/projects/-/serviceAccounts/robot:generateAccessToken":
				fmt.Fprintf(w, `{"accessToken":"robot-for-%s"}`, token)
			case "storage.googleapis.com/storage/v1/b/b/o/default.tfstate":
				got = token
				fmt.Fprint(w, `{}`)
			}
		}, append(tt.env, "APPDATA=")...)
		writeFile(t, config.Dir, "file.json", googleUser("file"))
		writeFile(t, config.Dir, ".config/gcloud/application_default_credentials.json", googleUser("gcloud"))
		if exists, err := backend.New(config).Exists(t.Context()); !exists || got != tt.want {
			t.Errorf("%s with %q logs in as %q, want %q: %v", tt.settings, tt.env, got, tt.want, err)
		}
	}
}

func TestGCSHistoryAndLock(t *testing.T) {
	generation := func(n, created, deleted int) string {
		return fmt.Sprintf(`{"name":"p/prod.tfstate","generation":"%d","timeCreated":"2020-01-0%dT00:00:00Z",
			"timeDeleted":"2020-01-0%dT00:00:00Z"}`, n, created, deleted)
	}
	config := scripted(t, "gcs", gcsBlock, func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		switch name := strings.TrimPrefix(r.URL.Path, "/storage/v1/b/b/o"); {
		case query.Has("softDeleted"):
			fmt.Fprint(w, `{"items":[{"name":"p/prod.tfstate","generation":"4",
				"softDeleteTime":"2020-01-01T00:00:00Z","hardDeleteTime":"2020-01-08T00:00:00Z"}]}`)
		case query.Has("pageToken"):
			fmt.Fprintf(w, `{"items":[%s,{"name":"p/prod.tfstate.old"}]}`, generation(7, 4, 5))
		case query.Has("versions"):
			fmt.Fprintf(w, `{"items":[%s,%s],"nextPageToken":"more"}`, generation(5, 1, 2), generation(6, 2, 3))
		case name == "":
			fmt.Fprint(w, `{}`)
		case name == "/p/prod.tflock" && r.Header.Get("X-Goog-Encryption-Key") == "":
			fmt.Fprint(w, `{"generation":"42","ID":"refused","Who":"ci"}`)
		case name == "/p/prod.tfstate" && query.Get("generation") == "6":
			fmt.Fprint(w, r.Header.Get("X-Goog-Encryption-Key"))
		default:
			http.NotFound(w, r)
		}
	}, "GOOGLE_ENCRYPTION_KEY=a2V5")
	config.Workspace = "prod"
	b := backend.New(config)
	if exists, err := b.Exists(t.Context()); exists || err != nil {
		t.Errorf("a deleted state gives %v, %v", exists, err)
	}
	wantSame(t, "the versions", outline(t, b, 0), "deleted* 7 deleted 6 5")
	if content, err := b.ReadVersion(t.Context(), "6"); string(content) != "a2V5" {
		t.Errorf("the read was sent with the key %q: %v", content, err)
	}
	for _, id := range []string{"", "8"} {
		if _, err := b.ReadVersion(t.Context(), id); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("version %q gives %v", id, err)
		}
	}
	if lock, err := b.Lock(t.Context()); err != nil || *lock != (backend.Lock{ID: "42", Who: "ci"}) {
		t.Errorf("the lock is %+v, %v", lock, err)
	}
	deleted, err := b.SoftDeleted(t.Context())
	if err != nil || len(deleted) != 1 || deleted[0].Deadline.Day() != 8 {
		t.Fatalf("the soft deletions are %+v, %v", deleted, err)
	}
	wantSame(t, "the command", strings.Join(deleted[0].Restore, " "), "gcloud storage restore gs://b/p/prod.tfstate#4")
}

func TestGCSWithoutABucketOrWithoutVersioning(t *testing.T) {
	if _, err := backend.New(scripted(t, "gcs", gcsBlock, http.NotFound)).Exists(t.Context()); err == nil {
		t.Error("a missing bucket is taken for a missing state")
	}
	empty := func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{}`) }
	_, err := backend.New(scripted(t, "gcs", gcsBlock, empty)).Versions(t.Context(), 0)
	if !errors.Is(err, backend.ErrNoHistory) {
		t.Errorf("a bucket without versioning gives %v", err)
	}
}
