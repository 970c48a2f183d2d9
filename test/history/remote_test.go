package history_test

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"tfrepair/internal/lab"
)

func versioned(moto *lab.Moto, bucket string) lab.Option {
	backend := moto.Backend(bucket, lab.S3Lockfile)
	moto.S3("PUT", "/"+bucket+"?versioning",
		"<VersioningConfiguration><Status>Enabled</Status></VersioningConfiguration>")
	return backend
}

// nextSecond keeps two runs' locks apart, since S3 gives times in seconds.
func nextSecond() { time.Sleep(time.Second) }

const output = `output "key" { value = tls_private_key.key.public_key_openssh }` + "\n"

func TestOnS3(t *testing.T) {
	t.Parallel()
	moto := lab.StartMoto(t)
	for name, test := range map[string]func(*testing.T, *lab.Moto){
		"an old state is pushed":  testOldStatePushed,
		"the object is deleted":   testDeleted,
		"the object is damaged":   testCutShort,
		"two applies race":        testRace,
		"a removed block":         testRemovedBlock,
		"a role and its password": testRole,
		"a denied listing":        testDenied,
		"a restore is killed":     testKilled,
	} {
		t.Run(name, func(t *testing.T) { test(t, moto) })
	}
}

func testOldStatePushed(t *testing.T, moto *lab.Moto) {
	s := lab.NewStack(t, lab.Main(secrets+output), moto, versioned(moto, "pushed"))
	s.Apply("-target=" + password)
	old := s.State()
	s.Apply()
	before := s.State()
	nextSecond()
	pushOld(s, old)
	nextSecond()

	blamed := versions(t, s, key)
	if len(blamed) != 2 || blamed[0].Changes[0].Action != "removed" || blamed[1].Changes[0].Action != "added" ||
		blamed[0].Operation != "state push" || !strings.Contains(blamed[0].Who, "@") {
		t.Fatalf("the versions that changed the key are %+v", blamed)
	}
	s.Run("--fix", "--allow", "review", "--from", "nonesuch", "--format=json").Report().Want(2, id+"/from")
	lab.WantSaid(t, restore(t, s, before, "--from", blamed[1].ID), "state push by "+blamed[0].Who, blamed[1].ID)
}

// No import can give the role its password, and no refresh can read it.
func testRole(t *testing.T, moto *lab.Moto) {
	lab.SkipUnlessExhaustive(t)
	postgres := lab.StartPostgres(t)
	s := lab.NewStack(t, postgres, moto, versioned(moto, "role"), lab.Main(objects("x")+passwordBlock+`
terraform {
  required_providers {
    postgresql = { source = "cyrilgdn/postgresql" }
  }
}
resource "postgresql_role" "r" {
  name     = "orders"
  password = random_password.db.result
}`))
	s.Apply("-target=terraform_data.x")
	old := s.State()
	s.Apply()
	before := s.State()
	pushOld(s, old)
	holder := versions(t, s)[1].ID
	lab.WantSaid(t, s.Check().Want(2, id).WantOffer(id, "restore", "review").Finding(id), holder)
	s.Check("--adopt").Want(2, id)
	restore(t, s, before, "--adopt")
}

func testDeleted(t *testing.T, moto *lab.Moto) {
	s := lab.NewStack(t, lab.Main(secrets+output), moto, versioned(moto, "deleted"))
	s.Apply()
	before := s.State()
	moto.S3("DELETE", "/deleted/terraform.tfstate", "")
	restore(t, s, before)
	s.Run("undo").WantExit(0)
	if state := s.State(); len(state.Instances) > 0 || strings.Contains(state.Text, "ssh-ed25519") {
		t.Errorf("undo has left\n%s", state.Text)
	}
}

func testCutShort(t *testing.T, moto *lab.Moto) {
	lab.SkipUnlessExhaustive(t)
	const object, corrupt = "/damaged/terraform.tfstate", "state-corrupt:default"
	for _, engine := range []lab.Engine{lab.Current, lab.OpenTofu} {
		s := lab.NewStack(t, engine, lab.Main(secrets), moto, versioned(moto, "damaged"))
		s.Apply()
		before := s.State()

		// The engine treats an empty object as no state, and so pushes over it.
		moto.S3("PUT", object, "")
		restore(t, s, before)

		moto.S3("PUT", object, before.Text[:200])
		s.Write("whole.json", before.Text)
		s.Terraform("state", "push", "-force", "whole.json").WantExit(1) // so only a direct write works
		advice := string(s.Check().Want(2, corrupt).Finding(corrupt).Advice)
		source := regexp.MustCompile(`--copy-source '?([^\s']+)`).FindStringSubmatch(advice)
		if source == nil {
			t.Fatalf("the advice is %q", advice)
		}
		moto.S3("PUT", object, moto.S3("GET", "/"+source[1], ""))
		wantRestored(t, s, before)
	}
}

// The second apply runs to its end while the first is about to save.
func testRace(t *testing.T, moto *lab.Moto) {
	lab.SkipUnlessExhaustive(t)
	proxy, backend := moto.Proxy(), versioned(moto, "raced")
	s := lab.NewStack(t, lab.Main(objects("base")+secrets), proxy, backend)
	s.Apply("-target=terraform_data.base")
	other := lab.NewStack(t, lab.Main(objects("base")+secrets), moto, backend)
	saving, done := make(chan struct{}), make(chan struct{})
	proxy.Once("PUT /raced/terraform.tfstate", func(lab.Request) {
		close(saving)
		select {
		case <-done:
		case <-t.Context().Done():
		}
	})
	first := s.TerraformCommand("apply", "-auto-approve", "-lock=false", "-target="+key)
	if err := first.Start(); err != nil {
		t.Fatal(err)
	}
	<-saving
	other.Apply("-lock=false", "-target="+password)
	overwritten := other.State()
	close(done)
	if err := first.Wait(); err != nil {
		t.Fatal(err)
	}
	survivor := s.State()
	lab.WantSaid(t, restore(t, s, overwritten), "two runs wrote at once")
	wantRestored(t, s, survivor)
}

func testRemovedBlock(t *testing.T, moto *lab.Moto) {
	lab.SkipUnlessExhaustive(t)
	s := lab.NewStack(t, lab.Main(secrets), moto, versioned(moto, "removed"))
	s.Apply()
	s.Write("main.tf", passwordBlock+"removed {\n from = "+key+"\n lifecycle { destroy = false }\n}")
	nextSecond()
	s.Apply()
	nextSecond()
	s.Write("main.tf", secrets)
	if found := s.Check().Want(0).Rule("state-lost"); len(found) > 0 {
		t.Errorf("it gives %+v", found)
	}
}

func testDenied(t *testing.T, moto *lab.Moto) {
	proxy := moto.Proxy()
	s := lab.NewStack(t, lab.Main(objects("a")), proxy, versioned(moto, "denied"))
	s.Apply()
	// The engine lists the workspaces at the same path.
	isOurs := func(r lab.Request) bool { return !strings.Contains(r.Header.Get("User-Agent"), "Terraform/") }
	proxy.Fail("GET /denied", lab.Fault{
		Status: http.StatusForbidden, Body: "<Error><Code>AccessDenied</Code></Error>", If: isOurs,
	})
	proxy.Clear()
	if found := s.Check().Want(0).Findings(); len(found) > 0 ||
		slices.ContainsFunc(proxy.Requests("GET /denied"), isOurs) {
		t.Errorf("a plan with no create asks for versions, or gives %+v", found)
	}
	s.Write("main.tf", objects("a", "b", "c"))
	found := s.Check("--fail-on=warning").Want(0).Findings()
	if len(found) != 1 {
		t.Fatalf("a plan that adds resources gives %+v", found)
	}
	lab.WantSaid(t, found[0], "s3:ListBucketVersions")
}

// Nothing on this machine has seen the later serial.
func TestARollbackWithNoCreate(t *testing.T) {
	t.Parallel()
	s := lab.NewStack(t, lab.Main(passwordBlock+passwordInVault), lab.StartVault(t), lab.StartGCS(t))
	s.Apply()
	old := s.State()
	s.Apply("-replace=" + password)
	before := s.State()
	pushOld(s, old)
	restore(t, s, before)
}

func TestOnOtherBackends(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]func(lab.T) lab.Option{
		"GitLab":          lab.StartGitLab,
		"fake-gcs-server": func(t lab.T) lab.Option { return lab.StartFakeGCSServer(t) },
		"Azurite":         func(t lab.T) lab.Option { return lab.StartAzurite(t) },
	} {
		t.Run(name, func(t *testing.T) {
			if name != "GitLab" {
				lab.SkipUnlessExhaustive(t)
			}
			s := lab.NewStack(t, start(t), lab.Main(passwordBlock+
				`resource "terraform_data" "user" { input = random_password.db.id }`))
			s.Apply()
			before := s.State()
			forget(s, password)
			restore(t, s, before)
		})
	}
}

// A snapshot is taken before each write, so the result of the first apply is saved only by the second apply.
func TestAnEmptyBlobOnAzure(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	store := lab.StartAzurite(t)
	s := lab.NewStack(t, store, lab.Main(secrets))
	s.Apply()
	before := s.State()
	s.Write("main.tf", secrets+output)
	s.Apply()
	s.Write("main.tf", secrets)
	store.Empty("default")
	// Stack.Fix would plan first, and that plan would store a state.
	s.Run("--fix", "--allow", "review", "--format=json").Report().Want(0).WantFixed(id, "restore")
	wantRestored(t, s, before)
}

func TestADeletedWorkspaceOnGCS(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	store := lab.StartGCS(t)
	s := lab.NewStack(t, store, lab.Main(secrets))
	s.Terraform("workspace", "new", "prod").WantExit(0)
	s.Apply()
	before := s.State()
	store.Delete("prod")
	if len(versions(t, s, password)) != 2 || store.Has("prod") {
		t.Fatal("versions does not show the deletion, or has stored a state")
	}
	// Stack.Fix would plan first, and that plan would store a state.
	s.Run("--fix", "--allow", "review", "--format=json").Report().Want(0).WantFixed("state-lost:prod", "restore")
	wantRestored(t, s, before)
}
