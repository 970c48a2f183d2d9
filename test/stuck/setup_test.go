package stuck_test

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

const (
	setupProviders = "not-initialized:providers"
	setupBackend   = "not-initialized:backend"
	setupLockFile  = ".terraform.lock.hcl"
	setupMain      = `resource "null_resource" "kept" {}`
	setupOtherHash = "h1:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA="
)

var setupHash = regexp.MustCompile(`h1:[^"]+`)

func setupEngines(t *testing.T, run func(*testing.T, lab.Engine)) {
	t.Parallel()
	for _, engine := range lab.Sample(lab.Current, lab.Old, lab.OpenTofu) {
		t.Run(engine.String(), func(t *testing.T) {
			t.Parallel()
			run(t, engine)
		})
	}
}

// setupWantSaid fails the test unless the finding's messages contain each text. A text that starts with "!" must be
// absent.
func setupWantSaid(t *testing.T, f lab.Finding, texts ...string) {
	t.Helper()
	said := strings.Join(append(f.Evidence, f.Summary, string(f.Advice), f.Reason), "\n")
	for _, text := range texts {
		if text, absent := strings.CutPrefix(text, "!"); strings.Contains(said, text) == absent {
			t.Errorf("%s must say %q: %t\n%s", f.ID, text, !absent, said)
		}
	}
}

func setupWantNoFix(t *testing.T, f lab.Finding) {
	t.Helper()
	if len(f.Fixes) > 0 {
		t.Errorf("%s offers %+v, want no fix", f.ID, f.Fixes)
	}
}

func setupMust(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A setupRoot was initialised by the engine itself, so it has a real lock file, and has one object.
type setupRoot struct {
	*lab.Stack
	t *testing.T
	// provider is the source address, and program the installed file, relative to the root.
	provider, version, platform, program string
	id                                   string
}

func setupApplied(t *testing.T, options ...lab.Option) *setupRoot {
	t.Helper()
	r := &setupRoot{Stack: lab.NewStack(t, append([]lab.Option{lab.NoInit, lab.Main(setupMain)}, options...)...), t: t}
	r.Terraform("init").WantExit(0)
	r.Apply()
	r.id = r.State().Attr("null_resource.kept", "id")
	programs, err := filepath.Glob(r.Path(".terraform/providers/*/hashicorp/null/*/*/terraform-provider-null*"))
	if len(programs) != 1 {
		t.Fatalf("the installed programs are %q, %v", programs, err)
	}
	r.program = strings.TrimPrefix(programs[0], r.Dir+"/")
	parts := strings.Split(r.program, "/")
	r.provider, r.version, r.platform = strings.Join(parts[2:5], "/"), parts[5], parts[6]
	return r
}

// lockElsewhere gives the lock file these hashes in place of this platform's, and returns its text.
func (r *setupRoot) lockElsewhere(more ...string) string {
	hashes := strings.Join(append([]string{setupOtherHash}, more...), "\",\n    \"")
	r.Write(setupLockFile, setupHash.ReplaceAllLiteralString(r.Read(setupLockFile), hashes))
	return r.Read(setupLockFile)
}

func (r *setupRoot) wantObjectKept() {
	r.t.Helper()
	r.WantPlan(nil)
	if got := r.State().Attr("null_resource.kept", "id"); got != r.id {
		r.t.Errorf("the object's ID was %s, and is %s", r.id, got)
	}
}

// installFrom makes a block of provider_installation the only source of providers.
func (r *setupRoot) installFrom(kind, setting, value string) {
	file := filepath.Join(r.Home, "cli.tfrc")
	r.Write(file, fmt.Sprintf("provider_installation {\n  %s {\n    %s = %q\n  }\n}\n", kind, setting, value))
	r.Setenv("TF_CLI_CONFIG_FILE", file)
}

// zipped returns the installed package as a zip file, with its name and its zh: hash.
func (r *setupRoot) zipped() (content []byte, name, hash string) {
	var buffer bytes.Buffer
	archive := zip.NewWriter(&buffer)
	header := &zip.FileHeader{Name: filepath.Base(r.program), Method: zip.Store}
	header.SetMode(0o755)
	file, err := archive.CreateHeader(header)
	setupMust(r.t, err)
	_, err = file.Write([]byte(r.Read(r.program)))
	setupMust(r.t, err)
	setupMust(r.t, archive.Close())
	name = fmt.Sprintf("terraform-provider-null_%s_%s.zip", r.version, r.platform)
	return buffer.Bytes(), name, fmt.Sprintf("zh:%x", sha256.Sum256(buffer.Bytes()))
}

// The backend is first recorded by the fix's own init, and undo must find the repair all the same.
func TestRelockInAFreshCheckout(t *testing.T) {
	setupEngines(t, func(t *testing.T, engine lab.Engine) {
		r := setupApplied(t, engine, lab.Files{
			"backend.tf": "terraform {\n  backend \"local\" { path = \"app.tfstate\" }\n}\n",
			"module.tf":  `module "m" { source = "./m" }`, "m/main.tf": "",
		})
		own := setupHash.FindString(r.Read(setupLockFile))
		foreign := r.lockElsewhere()
		r.Remove(".terraform")

		before := r.Snapshot()
		report := r.Run("--fix", "--format", "json").Report().WantExit(2).Report()
		id := report.Rule("not-initialized")[0].ID
		report.Want(2, id).WantOffer(id, "relock", "review")
		setupWantSaid(t, report.Finding(id), setupOtherHash, own, "trusts")
		before.WantUnchanged()

		r.Fix("--allow", "review").Want(0).WantFixed(id, "relock")
		if got, want := r.Read(setupLockFile), strings.Replace(foreign, setupOtherHash,
			setupOtherHash+"\",\n    \""+own, 1); got != want {
			t.Errorf("the lock file is\n%s\nwant\n%s", got, want)
		}
		r.wantObjectKept()

		r.Run("undo").WantExit(0)
		if got := r.Read(setupLockFile); got != foreign {
			t.Errorf("undo left the lock file as\n%s", got)
		}
	})
}

// The contents of a network mirror are unknown until init has tried it.
func TestAFailedInitGivesWayToRelock(t *testing.T) {
	setupEngines(t, func(t *testing.T, engine lab.Engine) {
		r := setupApplied(t, engine)
		content, name, _ := r.zipped()
		served := map[string]string{
			"index.json":        fmt.Sprintf(`{"versions": {%q: {}, "99.0.0": {}}}`, r.version),
			r.version + ".json": fmt.Sprintf(`{"archives": {%q: {"url": %q}}}`, r.platform, name),
			name:                string(content),
		}
		mirror := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			body, ok := served[strings.TrimPrefix(request.URL.Path, "/"+r.provider+"/")]
			if !ok {
				http.NotFound(w, request)
				return
			}
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, body)
		}))
		t.Cleanup(mirror.Close)
		authority := filepath.Join(r.Home, "mirror.pem")
		r.Write(authority, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: mirror.Certificate().Raw})))
		r.Setenv("SSL_CERT_FILE", authority)
		r.installFrom("network_mirror", "url", mirror.URL+"/")
		r.lockElsewhere()
		r.Remove(".terraform")

		r.Check("--init").Want(2, setupProviders).WantOffer(setupProviders, "relock", "review")
		failed := r.Fix().Want(1, setupProviders).WantOffer(setupProviders, "relock", "review").Finding(setupProviders)
		if failed.Status != "failed" || len(failed.Fixes) != 1 {
			t.Errorf("after the failure, the finding is %s and offers %+v", failed.Status, failed.Fixes)
		}
		r.ClearCalls()
		r.Fix("--allow", "review").Want(0).WantFixed(setupProviders, "relock")
		if inits := r.Calls("init"); len(inits) != 1 || !strings.Contains(r.Read(setupLockFile), r.version) {
			t.Errorf("after %q the lock file is\n%s", inits, r.Read(setupLockFile))
		}
		r.wantObjectKept()
		if strayed := r.Elsewhere.Requests("*"); len(strayed) > 0 {
			t.Errorf("something other than the mirror was asked: %v", strayed)
		}
	})
}

func TestALockFileThatListsEveryPlatform(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	setupEngines(t, func(t *testing.T, engine lab.Engine) {
		r := setupApplied(t, engine)
		content, name, hash := r.zipped()
		packed := filepath.Join(r.Home, "mirror", r.provider, name)
		r.installFrom("filesystem_mirror", "path", filepath.Join(r.Home, "mirror"))
		r.lockElsewhere(hash, "zh:"+strings.Repeat("0", 64), "zh:"+strings.Repeat("1", 64))
		r.Remove(".terraform")

		// A package that differs from the published package is never trusted.
		r.Write(packed, strings.Replace(string(content), "terraform-provider-null_", "terraform-provider-nulL_", 2))
		setupWantNoFix(t, r.Fix("--allow", "review").Want(2, setupProviders).Finding(setupProviders))

		// The published package is installed, but init may not record the h1: hash that a plan needs.
		r.Write(packed, string(content))
		r.Setenv("TF_CLI_ARGS_init", "-lockfile=readonly")
		r.Terraform("init").WantExit(0)
		r.PlanFails("the cached package for")
		r.Fix("--allow", "review").Want(0).WantFixed(setupProviders, "relock")
		r.wantObjectKept()
	})
}

func TestAnInitThatWouldFailAgainIsNotRecommended(t *testing.T) {
	t.Parallel()
	s := lab.NewStack(t, lab.NoInit, lab.Main(`module "m" { source = "./m" }`))
	const id = "not-initialized:modules"
	setupWantNoFix(t, s.Fix().Want(1, id).Finding(id))

	s.ClearCalls()
	again := s.Fix().Want(2, id).Finding(id)
	setupWantNoFix(t, again)
	setupWantSaid(t, again, "Unreadable module directory", "--use init")
	if len(s.Calls("init")) > 0 {
		t.Error("init was run again")
	}
	s.Fix("--use", "init").Want(1, id)

	s.Write("m/main.tf", "")
	s.Fix().Want(0).WantFixed(id, "init")
}

func TestAProviderWithNoPackageForThisPlatform(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	setupEngines(t, func(t *testing.T, engine lab.Engine) {
		r := setupApplied(t, engine)
		packages := filepath.Join(r.Home, "mirror", r.provider, r.version)
		original, err := filepath.EvalSymlinks(r.Path(filepath.Dir(r.program)))
		setupMust(t, err)
		r.Write(filepath.Join(packages, "plan9_arm", "terraform-provider-null"), "")
		r.installFrom("filesystem_mirror", "path", filepath.Join(r.Home, "mirror"))
		r.Remove(".terraform")

		failed := r.Fix().Want(1, setupProviders).Finding(setupProviders)
		setupWantNoFix(t, failed)
		setupWantSaid(t, failed, "init found no package", "hashicorp/null "+r.version+" for "+r.platform)

		setupMust(t, os.Symlink(original, filepath.Join(packages, r.platform)))
		r.Fix("--use", "init").Want(0).WantFixed(setupProviders, "init")
		r.wantObjectKept()
	})
}

var setupCommand = regexp.MustCompile("`([^`]+)`")

// setupFollow runs the first command in a finding's advice.
func setupFollow(t *testing.T, s *lab.Stack, f lab.Finding, more ...string) {
	t.Helper()
	command := setupCommand.FindStringSubmatch(string(f.Advice))
	if command == nil {
		t.Fatalf("the advice has no command: %s", f.Advice)
	}
	lab.Exec(t, s.Program("sh", "-ec", strings.Join(append(command[1:], more...), " "))).WantExit(0)
}

func TestAProviderThatCannotBeExecuted(t *testing.T) {
	setupEngines(t, func(t *testing.T, engine lab.Engine) {
		r := setupApplied(t, engine)
		// Make a private copy, as unpacking an archive would. The installed provider is a link into the lab's cache.
		lab.Exec(t, r.Program("sh", "-ec", "cp -RL .terraform copy; rm -r .terraform; mv copy .terraform")).WantExit(0)
		setupMust(t, os.Chmod(r.Path(r.program), 0o644))

		const id = "not-initialized:provider-executable"
		finding := r.Check().Want(2, id).Finding(id)
		setupWantSaid(t, finding, r.program, "!follows a link")
		setupFollow(t, r.Stack, finding)
		r.wantObjectKept()

		r.Write(setupLockFile, fmt.Sprintf("provider %q { version = %q }\n", r.provider, r.version))
		for subject, program := range map[string]string{
			"platform": "\xcf\xfa\xed\xfe", "loader": "#!/no/such/loader\n", "handshake": "#!/bin/sh\nexit 127\n",
		} {
			r.Write(r.program, program)
			id := "not-initialized:provider-" + subject
			setupWantSaid(t, r.Check().Want(2, id).Finding(id), r.program)
		}
	})
}

func TestAChangedBackendGetsTheFlagThatKeepsTheState(t *testing.T) {
	setupEngines(t, func(t *testing.T, engine lab.Engine) {
		// Reading a missing state through the engine would store an empty one here.
		store := lab.StartGCS(t)
		s := lab.NewStack(t, engine, store, lab.Main(`resource "terraform_data" "db" {}`))
		id := func() string { return s.State().Attr("terraform_data.db", "id") }
		diagnose := func() lab.Finding {
			t.Helper()
			before := s.Snapshot()
			finding := s.Check().Want(2, setupBackend).Finding(setupBackend)
			before.WantUnchanged()
			setupWantNoFix(t, finding)
			return finding
		}
		s.Apply()
		first := id()

		s.Replace("backend.tf", `"app"`, `"app/next"`)
		empty := diagnose()
		if store.Has("next%2Fdefault") {
			t.Fatal("the diagnosis stored a state in the new place")
		}
		setupFollow(t, s, empty, "-force-copy")
		if s.WantPlan(nil); id() != first || !store.Has("next%2Fdefault") {
			t.Fatal("the state was not taken along")
		}

		// Another environment now uses the new location, and the configuration goes back to the first location.
		store.Delete("next%2Fdefault")
		s.Apply()
		s.Replace("backend.tf", `"app/next"`, `"app"`)
		taken := diagnose()
		setupWantSaid(t, taken, "has a different state")
		setupFollow(t, s, taken)
		if s.WantPlan(nil); id() != first {
			t.Error("the state in the new place was replaced")
		}
	})
}

func TestAChangedSchemaInPostgreSQL(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	server := lab.StartPostgres(t)
	s := lab.NewStack(t, server.Backend("one"), lab.Main(`resource "terraform_data" "db" {}`))
	s.Apply()
	s.Replace("backend.tf", `"one"`, `"two"`)
	finding := s.Check().Want(2, setupBackend).Finding(setupBackend)
	if made := server.Query("SELECT count(*) FROM pg_namespace WHERE nspname = 'two'"); strings.TrimSpace(made) != "0" {
		t.Fatal("the diagnosis made the new schema")
	}
	setupWantSaid(t, finding, "has no state")
	setupFollow(t, s, finding, "-force-copy")
	s.WantPlan(nil)
}

// --backend-config runs init before the diagnosis, and that init fails.
func TestRelockWithAPartialBackend(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	setupEngines(t, func(t *testing.T, engine lab.Engine) {
		r := setupApplied(t, engine)
		setupMust(t, os.Rename(r.Path("terraform.tfstate"), r.Path("app.tfstate")))
		r.Write("backend.tf", "terraform {\n  backend \"local\" {}\n}\n")
		r.lockElsewhere()
		r.Remove(".terraform")
		report := r.Run("--fix", "--format", "json", "--allow", "review", "--backend-config", "path=app.tfstate").Report()
		report.Want(0).WantFixed(report.Rule("not-initialized")[0].ID, "relock")
		r.wantObjectKept()

		r.Run("check", "--backend-config", "path=other.tfstate").WantExit(1).WantOutput("init -migrate-state`")
	})
}
