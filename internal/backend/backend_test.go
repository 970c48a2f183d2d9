package backend_test

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tfrepair/internal/attr"
	"tfrepair/internal/backend"
	"tfrepair/internal/lab"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
)

func configOf(t *testing.T, kind, settings string) backend.Config {
	t.Helper()
	value, err := attr.Parse([]byte(settings))
	if err != nil {
		t.Fatal(err)
	}
	return backend.Config{Type: kind, Settings: value, Dir: "/root", Workspace: "default", Getenv: terraform.Env{}.Get}
}

func TestTheEnvironmentNamesThePlaceButNotTheLogin(t *testing.T) {
	place := func(kind, settings, variable string) string {
		config := configOf(t, kind, settings)
		config.Getenv = terraform.Env{variable}.Get
		return backend.New(config).Identity().FromEnv
	}
	for _, tt := range []struct {
		kind, settings, a, b string
		same                 bool
	}{
		{"http", `{}`, "TF_HTTP_ADDRESS=https://h/staging", "TF_HTTP_ADDRESS=https://h/prod", false},
		{
			"http", `{"address":"https://h/s"}`, "TF_HTTP_ADDRESS=https://h/staging",
			"TF_HTTP_ADDRESS=https://h/prod", true,
		},
		{"pg", `{}`, "PG_CONN_STR=postgres://u:p@h/staging", "PG_CONN_STR=postgres://u:p@h/prod", false},
		{"pg", `{}`, "PG_CONN_STR=postgres://u:p@ss@h/d", "PG_CONN_STR=postgres://h/d", true},
		{"pg", `{}`, "PG_CONN_STR=host=h password='a b' user=u", "PG_CONN_STR=host=h password=c user=v", true},
	} {
		if a, b := place(tt.kind, tt.settings, tt.a), place(tt.kind, tt.settings, tt.b); (a == b) != tt.same {
			t.Errorf("%s gives %q, and %s gives %q", tt.a, a, tt.b, b)
		}
	}
}

// A journal's directory is named by the hash of this text.
func TestIdentitiesKeepTheirReleasedText(t *testing.T) {
	for _, tt := range []struct{ kind, settings, workspace, id, file string }{
		{"local", `null`, "default", `local`, "/root/terraform.tfstate"},
		{"local", `{"path":"../a","workspace_dir":null}`, "default", `local path="../a"`, "/a"},
		{"local", `{"path":"a"}`, "prod", `local path="a"`, "/root/terraform.tfstate.d/prod/terraform.tfstate"},
		{"local", `{"workspace_dir":"w"}`, "prod", `local workspace_dir="w"`, "/root/w/prod/terraform.tfstate"},
		{
			"s3", `{"key":"k","bucket":"b","secret_key":"s","workspace_key_prefix":"w"}`, "prod",
			`s3 bucket="b" key="k" workspace_key_prefix="w"`, "",
		},
		{"pg", `{"conn_str":"postgres://u:p@ss@h/d","schema_name":"s"}`, "default", `pg schema_name="s" h/d`, ""},
		{"pg", `{"conn_str":"host=h dbname=d"}`, "default", `pg host=h dbname=d`, ""},
		{"http", `{"address":"https://h/s","password":"p"}`, "default", `http address="https://h/s"`, ""},
		{
			"cloud", `{"workspaces":{"name":"n"},"organization":"o","token":"t"}`, "default",
			`cloud organization="o" workspaces={"name":"n"}`, "",
		},
		{
			"azurerm", `{"container_name":"c","key":"k","storage_account_name":"a"}`, "default",
			`azurerm key="k" storage_account_name="a" container_name="c"`, "",
		},
	} {
		config := configOf(t, tt.kind, tt.settings)
		config.Workspace = tt.workspace
		got := backend.New(config).Identity()
		want := backend.Identity{ID: tt.id, FormerID: got.FormerID, StateFile: filepath.FromSlash(tt.file)}
		if got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestWhatABackendCannotAnswerIsUnsupported(t *testing.T) {
	for kind, lasting := range map[string]bool{
		"pg": false, "consul": false, "http": true, "oss": true,
	} {
		b := backend.New(configOf(t, kind, `{}`))
		_, exists := b.Exists(t.Context())
		_, lock := b.Lock(t.Context())
		_, versions := b.Versions(t.Context(), 0)
		_, version := b.ReadVersion(t.Context(), "1")
		_, backup := b.Backup()
		for _, err := range []error{exists, lock, versions, version, backup} {
			typed, ok := errors.AsType[*backend.UnsupportedError](err)
			if !ok || typed.Type != kind || !errors.Is(err, errors.ErrUnsupported) {
				t.Errorf("%s answers with %v", kind, err)
			}
		}
		if traits := b.Traits(); traits.LockOutlivesHolder != lasting || (traits.WhyHolderLives == "") != lasting {
			t.Errorf("%s has the traits %+v", kind, traits)
		}
	}
}

// history returns the content of each version, and "deleted" for a deletion. The
// current one is starred.
func history(t *testing.T, b backend.Backend) []string {
	t.Helper()
	versions, err := b.Versions(t.Context(), 0)
	if err != nil {
		t.Fatal(err)
	}
	return lists.Map(versions, func(v backend.Version) string {
		content := []byte("deleted")
		if !v.Deletion {
			content, err = b.ReadVersion(t.Context(), v.ID)
			if err != nil || v.Size != int64(len(content)) || v.Written.IsZero() {
				t.Errorf("%+v holds %q, %v", v, content, err)
			}
		}
		if v.Current {
			return "*" + string(content)
		}
		return string(content)
	})
}

func wantStored(t *testing.T, b backend.Backend, exists bool, versions ...string) {
	t.Helper()
	if got, err := b.Exists(t.Context()); err != nil || got != exists {
		t.Errorf("whether the state exists: %t, %v", got, err)
	}
	if got := history(t, b); !slices.Equal(got, versions) {
		t.Errorf("the versions are %q, want %q", got, versions)
	}
}

func TestLocalVersions(t *testing.T) {
	config := configOf(t, "local", `{"path":"states/s"}`)
	config.Dir = t.TempDir()
	b, dir := backend.New(config), filepath.Join(config.Dir, "states")
	wantStored(t, b, false)
	if _, err := b.Backup(); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("with no backup the error is %v", err)
	}
	for i, name := range []string{"s", "s.100.backup", "s.backup", "s.300.backup", "s2.backup", "s.old"} {
		path, at := filepath.Join(dir, name), time.Unix(int64(100*(i+1)), 0)
		err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(path, []byte(name), 0o600), os.Chtimes(path, at, at))
		if err != nil {
			t.Fatal(err)
		}
	}
	wantStored(t, b, true, "*s", "s.300.backup", "s.backup", "s.100.backup")
	if content, err := b.Backup(); err != nil || string(content) != "s.backup" {
		t.Errorf("the backup is %q, %v", content, err)
	}
	if _, err := b.ReadVersion(t.Context(), "s.old"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a file that is no version gave %v", err)
	}
}

func TestLocalVersionsAreThoseThatTheEngineLeaves(t *testing.T) {
	t.Parallel()
	stack := lab.NewStack(t, lab.Main(`resource "terraform_data" "a" { count = 2 }`))
	stack.Apply("-target=terraform_data.a[0]")
	stack.Apply()
	stack.Terraform("state", "rm", "terraform_data.a").WantExit(0)
	config := configOf(t, "local", `null`)
	config.Dir = stack.Dir
	instances := lists.Map(history(t, backend.New(config)), func(state string) int {
		return strings.Count(state, `"index_key"`)
	})
	if !slices.Equal(instances, []int{0, 2, 1}) {
		t.Errorf("the versions hold %v instances", instances)
	}
}

func TestS3(t *testing.T) {
	t.Parallel()
	moto := lab.StartMoto(t)
	config := configOf(t, "s3",
		`{"bucket":"states","key":"k","region":"us-east-1","use_path_style":true,"use_lockfile":true,
		"access_key":"`+lab.AccessKey+`","secret_key":"made-up","skip_metadata_api_check":true,
		"endpoints":{"s3":"`+moto.URL+`"}}`)
	config.Workspace, config.Getenv = "prod", os.Getenv
	b := backend.New(config)
	if _, err := b.Versions(t.Context(), 0); err == nil {
		t.Error("a bucket that does not exist has a list of versions")
	}

	const object = "/states/env:/prod/k"
	moto.S3(http.MethodPut, "/states", "")
	moto.S3(http.MethodPut, "/states?versioning",
		"<VersioningConfiguration><Status>Enabled</Status></VersioningConfiguration>")
	moto.S3(http.MethodPut, "/states/k", "another workspace's")
	wantStored(t, b, false)
	if lock, err := b.Lock(t.Context()); lock != nil || err != nil {
		t.Errorf("the free lock is %+v, %v", lock, err)
	}

	moto.S3(http.MethodPut, object, "one")
	moto.S3(http.MethodPut, object, "two")
	moto.S3(http.MethodPut, object+".tflock", `{"ID":"1234","Who":"ci@runner"}`)
	wantStored(t, b, true, "*two", "one")
	if lock, err := b.Lock(t.Context()); err != nil || *lock != (backend.Lock{ID: "1234", Who: "ci@runner"}) {
		t.Errorf("the held lock is %+v, %v", lock, err)
	}

	moto.S3(http.MethodDelete, object, "")
	wantStored(t, b, false, "*deleted", "two", "one")
}

// Moto checks no permissions, and needs a thousand writes to fill a page.
func TestS3ReadsEveryPageAndTakesNoRefusalForAnAnswer(t *testing.T) {
	const version = "<Version><Key>%s</Key><VersionId>%s</VersionId></Version>"
	const page = "<ListVersionsResult><IsTruncated>true</IsTruncated><NextKeyMarker>%[1]s</NextKeyMarker>" +
		"<NextVersionIdMarker>%[2]s</NextVersionIdMarker>%[3]s</ListVersionsResult>"
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch after := r.URL.Query().Get("version-id-marker"); {
		case r.Method == http.MethodGet && after == "":
			fmt.Fprintf(w, page, "k", "v2", fmt.Sprintf(version, "k", "v2"))
		case after == "v2":
			fmt.Fprintf(w, page, "k.tflock", "l", fmt.Sprintf(version+version, "k", "v1", "k.tflock", "l"))
		default:
			w.WriteHeader(http.StatusForbidden)
		}
	}))
	defer server.Close()
	config := configOf(t, "s3", `{"bucket":"b","key":"k","region":"us-east-1","use_path_style":true,
		"access_key":"made-up","secret_key":"made-up","skip_metadata_api_check":true,
		"endpoints":{"s3":"`+server.URL+`"}}`)
	config.Getenv = os.Getenv
	b := backend.New(config)
	versions, err := b.Versions(t.Context(), 0)
	if want := []backend.Version{{ID: "v2"}, {ID: "v1"}}; err != nil || !slices.Equal(versions, want) {
		t.Errorf("the versions are %+v, %v", versions, err)
	}
	if _, err := b.Exists(t.Context()); err == nil {
		t.Error("a denied request was taken for an answer")
	}
}

func TestNoPasswordIsPartOfAnIdentity(t *testing.T) {
	for _, tt := range []struct{ kind, setting, value, id, former string }{
		{
			"pg", "conn_str", `host=h password=SECRET dbname=d`, `pg host=h dbname=d`,
			`pg host=h password=SECRET dbname=d`,
		},
		{"pg", "conn_str", `host=h password=a@SECRET dbname=d`, `pg host=h dbname=d`, `pg SECRET dbname=d`},
		{"pg", "conn_str", `password = 'a\' SECRET' host=h`, `pg host=h`, `pg password = 'a\' SECRET' host=h`},
		{"pg", "conn_str", `host=h sslpassword=a&\ SECRET`, `pg host=h`, `pg host=h sslpassword=a&\ SECRET`},
		{
			"pg", "conn_str", `host=h dbname='password=x'`, `pg host=h dbname='password=x'`,
			`pg host=h dbname='password=x'`,
		},
		{"pg", "conn_str", `postgres://u@h/d?password=SECRET&port=1`, `pg h/d?port=1`, `pg h/d?password=SECRET&port=1`},
		{"pg", "conn_str", `postgres://u@h/d?password=a@SECRET`, `pg h/d`, `pg SECRET`},
		{"pg", "conn_str", `postgres://u:SECRET@h/d?sslmode=disable`, `pg h/d?sslmode=disable`, ""},
		{
			"http", "address", `https://u:SECRET@h/s`, `http address="https://h/s"`,
			`http address="https://u:SECRET@h/s"`,
		},
		{"http", "address", `https://h/a@b`, `http address="https://h/a@b"`, ""},
	} {
		config := configOf(t, tt.kind, fmt.Sprintf(`{%q:%q}`, tt.setting, tt.value))
		want := backend.Identity{ID: tt.id, FormerID: tt.former}
		if got := backend.New(config).Identity(); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
		config = configOf(t, tt.kind, `{}`)
		config.Getenv = terraform.Env{"PG_CONN_STR=" + tt.value, "TF_HTTP_ADDRESS=" + tt.value}.Get
		if got := backend.New(config).Identity().FromEnv; strings.Contains(got, "SECRET") {
			t.Errorf("from the environment, %s gives %s", tt.value, got)
		}
	}
}
