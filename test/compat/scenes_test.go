package compat_test

import (
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/lab"
)

// A scene is one repair by the release. Only the recorder breaks and repairs the stack. The tests start from the files
// that the recorder saved.
type scene struct {
	name      string
	backends  []string // local and pg, if it is empty
	workspace string   // the workspace that breakIt selects

	breakIt, repair func(*world)

	serve   func(*world) // puts the servers as the repair left them
	lasting bool         // undo must refuse, and change nothing
	inspect func(*world) // looks at the servers after undo
}

func fixWith(args ...string) func(*world) {
	return func(w *world) { w.Fix(args...).WantExit(0) }
}

func using(kind string) func(*world) { return fixWith("--allow", "review", "--use", kind) }

// killedAt makes a Terraform command that writes kill the tfrepair that started it.
func killedAt(condition, first, kind string) func(*world) {
	return func(w *world) {
		w.Intercept(fmt.Sprintf(`if %s; then %s; kill -9 $PPID; exit 1; fi`, condition, first))
		w.Run("--fix", "--allow", "review", "--use", kind).WantExit(-1)
	}
}

func taintOne(w *world) {
	w.apply(objects("bystander", "server"))
	w.Terraform("taint", "terraform_data.server").WantExit(0)
}

// pets has a dependency and a sensitive attribute, which a move must preserve. The dependency is on a resource that
// does not move, because `state mv` drops dependencies on the resources that it moves.
const pets = `
resource "random_pet" "old" { prefix = "first" }
resource "terraform_data" "old" { input = { name = terraform_data.bystander.id, note = sensitive("made up") } }
`

func rename(w *world) {
	w.apply(objects("bystander") + pets)
	w.Replace("main.tf", "old", "new")
}

var stateScenes = []scene{
	{name: "untaint", breakIt: taintOne, repair: using("untaint")},
	{
		name: "workspace", workspace: "prod", repair: using("untaint"),
		breakIt: func(w *world) {
			w.Write("main.tf", "\n")
			w.Init()
			w.enterWorkspace("prod")
			taintOne(w)
		},
	},
	{name: "move", breakIt: rename, repair: using("move")},
	{
		name: "forget",
		breakIt: func(w *world) {
			w.apply(objects("bystander") + `provider "null" { alias = "gone" }
				resource "null_resource" "orphan" {
					for_each   = toset(["a (b)"])
					provider   = null.gone
					depends_on = [terraform_data.bystander]
				}`)
			w.Write("main.tf", objects("bystander"))
		},
		repair: fixWith("--allow", "destructive", "--only", `resource-unreadable:null_resource.orphan["a (b)"]`),
	},
	{
		name: "push", repair: using("restore"),
		breakIt: func(w *world) {
			w.apply(objects("saved"))
			// A copy of the root makes the state that an apply could not save.
			config := objects("saved", "unsaved")
			failed := lab.NewStack(w.t, lab.Main(config), lab.Files{"terraform.tfstate": w.State().Text})
			failed.Apply()
			w.Write("main.tf", config)
			w.Write("errored.tfstate", failed.State().Text)
		},
	},
	{
		name: "restore", backends: []string{"local"}, repair: using("restore"), lasting: true,
		breakIt: func(w *world) {
			w.apply(objects("first"))
			w.apply(objects("first", "last"))
			whole := w.Read("terraform.tfstate")
			w.Write("terraform.tfstate", whole[:len(whole)/2]+"\n")
		},
	},
	{name: "edit-new-file", breakIt: rename, repair: using("edit")},
	{
		name: "edit-existing-file", repair: using("edit"),
		breakIt: func(w *world) {
			rename(w)
			w.Write("moved.tf", `# Keep this.
moved {
  from = terraform_data.early
  to   = terraform_data.bystander
}
`)
		},
	},
	{name: "apply", breakIt: taintOne, repair: using("apply"), lasting: true},
	{
		name: "rotate", repair: using("rotate"), lasting: true,
		breakIt: func(w *world) {
			w.Write(".tfrepair.hcl", `token "terraform_data" {
  secrets     = ["id"]
  expires_at  = "output.until"
  time_format = "date"
}
`)
			w.apply(`resource "terraform_data" "key" {
  input = { until = "2020-01-01" }
  lifecycle { ignore_changes = [input] }
}
`)
			w.Replace("main.tf", "2020", "2200")
		},
	},
	{
		name: "init", repair: fixWith(), lasting: true,
		breakIt: func(w *world) {
			w.apply(objects("bystander"))
			w.Write("module.tf", "module \"late\" { source = \"./late\" }\n")
			w.Write("late/main.tf", objects("inner"))
		},
	},
	{
		name: "unlock", backends: []string{"http"}, lasting: true,
		breakIt: func(w *world) { w.apply(objects("bystander")) },
		repair: func(w *world) {
			fixWith("--log", w.locks.abandon(w.Stack), "--allow", "destructive", "--only", "state-locked:default")(w)
		},
		inspect: func(w *world) {
			if w.locks.held() {
				w.t.Error("the lock is held")
			}
		},
	},
	{
		name: "undone", breakIt: taintOne, lasting: true,
		repair: func(w *world) {
			using("untaint")(w)
			w.Run("undo").WantExit(0)
		},
	},
	// The first move is done, and the second is started and took no effect.
	{
		name: "killed-between-writes", breakIt: rename,
		repair: killedAt(`[ "$2" = mv ] && ! mkdir "$HOME/moved"`, ":", "move"),
	},
	// The write took effect, but the journal did not record the result.
	{
		name: "killed-after-write", breakIt: taintOne, lasting: true,
		repair: killedAt(`[ "$1" = untaint ]`, `"$ENGINE" "$@"`, "untaint"),
	},
}

func (w *world) authMount() string { return "auth/" + w.mount }

func (w *world) kvMountBlock() string {
	return fmt.Sprintf("resource \"vault_mount\" \"apps\" {\n  path = %q\n  type = \"kv\"\n}\n", w.mount)
}

// halfMakeMount leaves an auth mount that has no config, and that the state lacks.
func halfMakeMount(w *world) {
	w.apply(objects("bystander"))
	w.Write("jwt.tf", fmt.Sprintf(`variable "jwks_url" {}
resource "vault_jwt_auth_backend" "login" {
  path     = %q
  jwks_url = var.jwks_url
}
`, w.mount))
	w.vault.Mount(w.authMount(), "jwt")
}

// mountWithSecret returns the accessor of a new mount that wantSecret can look for.
func (w *world) mountWithSecret(path string) string {
	accessor := w.vault.Mount(path, "kv")
	w.vault.Write(path+"/kept", lab.Data{"value": "made up"})
	return accessor
}

func (w *world) wantSecret(path string) {
	if w.vault.Read(path+"/kept") == nil {
		w.t.Errorf("the secret is not at %s", path)
	}
}

func (w *world) wantMount(path, accessor string) {
	if got := w.vault.Accessor(path); got != accessor {
		w.t.Errorf("the mount at %s has the accessor %q, want %q", path, got, accessor)
	}
}

// parkedAt reads from the recording where the release parked the mount.
func (w *world) parkedAt() string {
	_, rest, _ := strings.Cut(readFixture(w.t, w.archiveName(scene{name: "park"})), `"from": "`)
	path, _, _ := strings.Cut(rest, `"`)
	return strings.TrimSuffix(path, "/")
}

var serviceScenes = []scene{
	{
		name: "import", repair: using("import"),
		breakIt: func(w *world) {
			w.apply(objects("bystander"))
			w.Write("mount.tf", w.kvMountBlock())
			w.mountWithSecret(w.mount)
		},
		serve:   func(w *world) { w.mountWithSecret(w.mount) },
		inspect: func(w *world) { w.wantSecret(w.mount) },
	},
	{
		// Undo forgets the import, and stops at the write of the config.
		name: "vault-write", breakIt: halfMakeMount, repair: using("finish"),
		serve: func(w *world) {
			w.vault.Mount(w.authMount(), "jwt")
			w.vault.Write(w.authMount()+"/config", lab.Data{"jwks_url": w.vault.JWKS()})
		},
		inspect: func(w *world) {
			if w.vault.Read(w.authMount()+"/config") == nil {
				w.t.Error("the mount has lost its config")
			}
		},
	},
	{
		name: "park", repair: using("park"),
		breakIt: func(w *world) {
			halfMakeMount(w)
			w.accessor = w.vault.Accessor(w.authMount())
		},
		serve:   func(w *world) { w.accessor = w.vault.Mount(w.parkedAt(), "jwt") },
		inspect: func(w *world) { w.wantMount(w.authMount(), w.accessor) },
	},
	{
		name: "remount", repair: using("remount"),
		breakIt: func(w *world) {
			w.apply(w.kvMountBlock())
			w.accessor = w.vault.Accessor(w.mount)
			w.vault.Remount(w.mount, "moved/"+w.mount)
		},
		serve: func(w *world) { w.accessor = w.mountWithSecret(w.mount) },
		inspect: func(w *world) {
			w.wantMount("moved/"+w.mount, w.accessor)
			w.wantSecret("moved/" + w.mount)
		},
	},
	{
		name: "vault-disable", breakIt: halfMakeMount, lasting: true,
		repair:  fixWith("--use", "cleanup", "--allow", "destructive", "--only", "vault_jwt_auth_backend.login"),
		inspect: func(w *world) { w.wantMount(w.authMount(), "") },
	},
	{
		name: "refresh", repair: using("refresh"),
		breakIt: func(w *world) {
			w.apply(objects("bystander") + `variable "endpoint" {}
provider "aws" {
  skip_credentials_validation = true
  skip_requesting_account_id  = true
  endpoints { cloudfront = var.endpoint }
}
resource "aws_cloudfront_key_value_store" "edge" { name = "edge" }
`)
			w.kvs.Touch("edge")
		},
		serve: func(w *world) { w.kvs.CreateStore("edge", "", nil) },
		inspect: func(w *world) {
			if writes := w.kvs.Writes(); len(writes) > 0 {
				w.t.Errorf("the store got the writes %v", writes)
			}
		},
	},
}

var scenes = slices.Concat(stateScenes, serviceScenes)
