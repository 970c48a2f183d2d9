package vault_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
)

type answers map[string]string

// A situation is the content of a server, and the findings that the rules must give for one subject.
type situation struct {
	name     string
	provider string
	mounts   []string // "PATH TYPE"
	answers  answers
	prepare  func(*world)

	subject  string
	want     []string // a line for each finding
	commands []string // all those of its first fix
	says     string   // required of every finding
}

func judge(t *testing.T, fixture string, base func(*world), situations []situation) {
	t.Helper()
	for _, s := range situations {
		t.Run(s.name, func(t *testing.T) {
			w := newWorld(t, fixture, cmp.Or(s.provider, "5.9.0"))
			base(w)
			for _, mount := range s.mounts {
				path, kind, _ := strings.Cut(mount, " ")
				w.mount(path, kind)
			}
			maps.Copy(w.answers, s.answers)
			if s.prepare != nil {
				s.prepare(w)
			}
			got := w.run(s.subject)
			if strings.Contains(fmt.Sprint(got), "-marker") {
				t.Errorf("a secret is in\n%s", got)
			}
			if diff := gocmp.Diff(s.want, got.findings); diff != "" {
				t.Errorf("findings (-want +got):\n%s%s", diff, got.text)
			}
			if diff := gocmp.Diff(s.commands, got.commands); diff != "" {
				t.Errorf("commands (-want +got):\n%s", diff)
			}
			if len(s.want) > 0 && s.says == "" {
				t.Error("the situation does not say what its finding must tell")
			}
			if !strings.Contains(got.text, s.says) {
				t.Errorf("%q is not in\n%s", s.says, got.text)
			}
			if i := slices.IndexFunc(w.calls, func(c string) bool {
				return !strings.HasPrefix(c, "GET ") && !strings.HasPrefix(c, "LIST ") || strings.Contains(c, "rotate")
			}); i >= 0 {
				t.Errorf("%s is not safe", w.calls[i])
			}
		})
	}
}

func one(line string) []string { return []string{line} }

func otherRoot(w *world, resources ...string) {
	w.options.Others = append(w.options.Others, detecttest.OtherRoot(w.t, "platform", resources...))
}

func otherWorkspace(resource string) func(*world) {
	return func(w *world) {
		prod := detecttest.OtherRoot(w.t, "workspace prod", resource)
		prod.Workspace = "prod"
		w.options.ReadWorkspaces = func(context.Context) detect.Rivals {
			return detect.Rivals{Read: []detect.OtherRoot{prod}}
		}
	}
}

// liveSecret puts a secret where vault_kv_secret_v2.db would write.
func liveSecret(answer string) answers {
	return answers{
		"LIST team/kv/metadata": `{"keys":["app/"]}`, "LIST team/kv/metadata/app": `{"keys":["db"]}`,
		"GET team/kv/data/app/db": answer,
	}
}

func TestOrphans(t *testing.T) {
	const (
		oidc  = "vault_jwt_auth_backend.oidc"
		write = `vault write auth/sso/config oidc_client_id=vault 'oidc_client_secret=(sensitive)' ` +
			`'provider_config={"fetch_groups":true,"groups_recurse_max_depth":2,"provider":"gsuite"}'`
		parkOnly = "vault-mount-orphaned error park/safe cleanup/destructive"
	)
	sso, role := []string{"auth/sso oidc"}, answers{"LIST auth/sso/role": `{"keys":["app"]}`}
	judge(t, "creates", func(*world) {}, []situation{
		{name: "nothing there", subject: oidc},
		{
			name: "half made", mounts: sso, subject: oidc,
			want:     one("vault-mount-orphaned error finish/safe park/safe cleanup/destructive"),
			commands: []string{write, "terraform import " + oidc + " sso"},
			says:     "an oidc mount there with no config",
		},
		{
			name: "half made, with a role", mounts: sso, subject: oidc,
			answers:  role,
			want:     one("vault-mount-orphaned error finish/review park/review"),
			commands: []string{write, "terraform import vault_jwt_auth_backend.oidc sso"},
			says:     "1 role",
		},
		{
			name: "one check denied", mounts: sso, subject: oidc,
			answers:  answers{"LIST sys/leases/lookup/auth/sso": denied},
			want:     one("vault-mount-orphaned error finish/review park/review"),
			commands: []string{write, "terraform import vault_jwt_auth_backend.oidc sso"},
			says:     "permission denied",
		},
		{
			name: "a config that cannot be read is not overwritten", mounts: sso, subject: oidc,
			answers:  answers{"GET auth/sso/config": broken},
			want:     one("vault-mount-orphaned error import/review park/review"),
			commands: one("terraform import " + oidc + " sso"),
			says:     "read auth/sso/config: internal error",
		},
		{
			name: "complete", mounts: sso, subject: oidc,
			answers:  answers{"GET auth/sso/config": `{"oidc_client_id":"other"}`},
			want:     one("vault-mount-orphaned error import/review park/review"),
			commands: one("terraform import vault_jwt_auth_backend.oidc sso"),
			says:     "another root",
		},
		{
			name: "old provider, half made", provider: "3.0.1", mounts: sso, subject: oidc,
			want:     one("vault-mount-orphaned error park/safe edit/review cleanup/destructive"),
			commands: one("vault auth move auth/sso auth/tfrepair-parked/sso-0001"),
			says:     "import does not read `description`",
		},
		{
			name: "old provider, in use", provider: "3.7.0", mounts: sso, subject: oidc,
			answers: role,
			want:    one("vault-mount-orphaned error edit/review park/review"),
			commands: []string{
				write,
				"# edit main.tf: ignore changes to description in vault_jwt_auth_backend.oidc",
				"terraform import vault_jwt_auth_backend.oidc sso",
			},
			says: "import does not read `description`",
		},
		{
			name: "first provider without the hazard", provider: "3.8.0", mounts: sso, subject: oidc,
			answers:  role,
			want:     one("vault-mount-orphaned error finish/review park/review"),
			commands: []string{write, "terraform import vault_jwt_auth_backend.oidc sso"},
			says:     "the mount holds 1 role",
		},
		{
			name: "write-only secret", mounts: one("auth/wo jwt"), subject: "vault_jwt_auth_backend.write_only",
			want:     one(parkOnly),
			commands: one("vault auth move auth/wo auth/tfrepair-parked/wo-0001"),
			says:     "write-only",
		},
		{
			name: "unknown value", mounts: one("auth/later jwt"), subject: "vault_jwt_auth_backend.unknown_url",
			want:     one(parkOnly),
			commands: one("vault auth move auth/later auth/tfrepair-parked/later-0001"),
			says:     "jwks_url is known only after apply",
		},
		{
			name: "never bootstraps Consul", mounts: one("consul consul"),
			subject:  "vault_consul_secret_backend.bootstrap",
			want:     one(parkOnly),
			commands: one("vault secrets move consul tfrepair-parked/consul-0001"),
			says:     "token is not set",
		},
		{
			name: "path defaults to the type", mounts: one("auth/approle approle"),
			subject:  "vault_auth_backend.default_path",
			want:     one("vault-mount-orphaned error import/review park/review cleanup/destructive"),
			commands: one("terraform import vault_auth_backend.default_path approle"),
			says:     "auth/approle is mounted in Vault",
		},
		{
			name: "a hazard that is already ignored", mounts: one("ignoring kv-v2"), subject: "vault_mount.ignoring",
			want:     one("vault-mount-orphaned error import/review park/review cleanup/destructive"),
			commands: one("terraform import vault_mount.ignoring ignoring"),
			says:     "a KV v2 mount there",
		},
		{
			name: "namespace", mounts: one("namespaced transit"), subject: "vault_mount.namespaced",
			want: one("vault-mount-orphaned error import/review park/review cleanup/destructive"),
			commands: []string{
				"env TERRAFORM_VAULT_NAMESPACE_IMPORT=org terraform import vault_mount.namespaced namespaced",
			},
			says: "a transit mount there",
		},
		{
			name: "what is inside comes along", mounts: one("team/kv kv-v2"), subject: "vault_mount.kv",
			answers: liveSecret(`{"data":{"password":"secret-marker"}}`),
			want:    one("vault-mount-orphaned error edit/review park/review"),
			commands: []string{
				`# edit main.tf: set type to "kv" in vault_mount.kv`,
				`# edit main.tf: set options to {"version":"2"} in vault_mount.kv`,
				"terraform import vault_mount.kv /team//kv/",
				"terraform import vault_kv_secret_v2.db team/kv/data/app/db",
			},
			says: "vault_kv_secret_v2.db",
		},
		{
			name: "a secret inside that apply would overwrite", mounts: one("team/kv kv-v2"), subject: "vault_mount.kv",
			answers: liveSecret(`{"data":{"password":"live-marker"}}`),
			want:    one("vault-mount-orphaned error"),
			says:    "vault_kv_secret_v2.db",
		},
		{
			name: "that secret has its own finding", mounts: one("team/kv kv-v2"), subject: "vault_kv_secret_v2.db",
			answers: liveSecret(`{"data":{"password":"live-marker"}}`),
			want:    one("vault-object-overwrite error"),
			says:    "ignore_changes",
		},
		{
			name: "so has one that cannot be compared", mounts: one("team/kv kv-v2"), subject: "vault_kv_secret_v2.db",
			answers: liveSecret(denied),
			want:    one("vault-object-overwrite error"),
			says:    "could not be compared",
		},
		{name: "a table that is denied", answers: answers{"GET sys/auth": denied}, mounts: sso, subject: oidc},
		{
			name:    "a dead token is not ours to report",
			answers: answers{"GET auth/token/lookup-self": denied}, mounts: sso,
			subject: "vault",
		},
		{
			name: "a failing server", subject: "vault",
			answers: answers{"GET auth/token/lookup-self": broken},
			want:    one("unchecked warning"),
			says:    "internal error",
		},
	})
}

func TestConflicts(t *testing.T) {
	const kv = "vault_mount.kv"
	conflict := one("vault-mount-conflict error")
	judge(t, "creates", func(*world) {}, []situation{
		{
			name: "parent", mounts: one("team kv"), subject: kv,
			want: conflict,
			says: "is inside the mount at team",
		},
		{
			name: "child", mounts: []string{"team/kv-old kv", "team/kv/eu kv"}, subject: kv,
			want: conflict,
			says: "would enclose the mount at team/kv/eu",
		},
		{
			name: "type", mounts: one("team/kv transit"), subject: kv,
			want: conflict,
			says: "a transit mount",
		},
		{
			name: "jwt is not oidc", mounts: one("auth/sso jwt"), subject: "vault_jwt_auth_backend.oidc",
			want: conflict,
			says: "is taken by a jwt mount",
		},
		{
			name: "neighbours", mounts: []string{"Team/kv kv", "team/k kv", "team/kv2 kv", "auth/team userpass"},
			subject: kv,
		},
		{
			name: "another root, by accessor", mounts: one("team/kv kv-v2"), subject: kv,
			prepare: func(w *world) { otherRoot(w, `vault_mount {"path":"elsewhere","accessor":"kv-v2_0001"}`) },
			want:    conflict,
			says:    "vault_mount.theirs in platform",
		},
		{
			name: "another root's tainted entry", mounts: one("auth/sso oidc"), subject: "vault_jwt_auth_backend.oidc",
			prepare: func(w *world) { otherRoot(w, `vault_jwt_auth_backend {"path":"sso","accessor":null}`) },
			want:    conflict,
			says:    "vault_jwt_auth_backend.theirs in platform",
		},
		{
			name: "a root on another server", mounts: one("team/kv kv-v2"), subject: kv,
			prepare: func(w *world) { otherRoot(w, `vault_mount {"path":"team/kv","accessor":"kv_9999"}`) },
			want:    one("vault-mount-orphaned error edit/review park/review cleanup/destructive"),
			commands: []string{
				`# edit main.tf: set type to "kv" in vault_mount.kv`,
				`# edit main.tf: set options to {"version":"2"} in vault_mount.kv`,
				"terraform import vault_mount.kv /team//kv/",
			},
			says: "missing from the state",
		},
	})
}

func TestOverwrites(t *testing.T) {
	const policy, key = "vault_policy.reader", "vault_transit_secret_backend_key.key"
	listed := `{"keys":["default","reader"]}`
	judge(t, "creates", func(*world) {}, []situation{
		{name: "new", answers: answers{"LIST sys/policies/acl": `{"keys":["default"]}`}, subject: policy},
		{
			name: "different", subject: policy,
			answers: answers{
				"LIST sys/policies/acl": listed, "GET sys/policies/acl/Reader": `{"policy":"# live-marker"}`,
			},
			want:     one("vault-object-overwrite error import/review"),
			commands: one("terraform import vault_policy.reader Reader"),
			says:     "differs in `policy`",
		},
		{
			name: "equal", subject: policy,
			answers:  answers{"LIST sys/policies/acl": listed, "GET sys/policies/acl/Reader": `{"policy":"# nothing"}`},
			want:     one("vault-object-overwrite warning import/review"),
			commands: one("terraform import vault_policy.reader Reader"),
			says:     "already exists as configured",
		},
		{
			name: "another root's", subject: policy,
			answers: answers{"LIST sys/policies/acl": listed, "GET sys/policies/acl/Reader": `{"policy":"# nothing"}`},
			prepare: func(w *world) { otherRoot(w, `vault_policy {"name":"reader"}`) },
			want:    one("vault-object-overwrite warning"),
			says:    "platform",
		},
		{
			name: "list denied", subject: "vault/sys/policies/acl",
			answers: answers{"LIST sys/policies/acl": denied},
			want:    one("unchecked warning"),
			says:    "could not check the contents of sys/policies/acl",
		},
		{
			name: "read denied", mounts: one("transit transit"), subject: key,
			answers:  answers{"LIST transit/keys": `{"keys":["Key"]}`, "GET transit/keys/Key": denied},
			want:     one("vault-object-overwrite error import/review"),
			commands: one("terraform import vault_transit_secret_backend_key.key transit/keys/Key"),
			says:     "could not be compared",
		},
		{
			name: "case matters here", mounts: one("transit transit"),
			answers: answers{"LIST transit/keys": `{"keys":["key"]}`}, subject: key,
		},
		{
			name: "only a key/value store is read at any path", mounts: one("pki pki"),
			subject: "vault_generic_secret.anywhere",
			answers: answers{"LIST pki": `{"keys":["crl/"]}`, "LIST pki/crl": `{"keys":["rotate"]}`},
		},
		{
			name: "a second issuer", mounts: one("pki pki"), subject: "vault_pki_secret_backend_root_cert.ca",
			answers: answers{"LIST pki/issuers": `{"keys":["1"]}`},
			want:    one("vault-object-overwrite warning"),
			says:    "add another",
		},
	})
}

func TestUnmanaged(t *testing.T) {
	const subject = "team/old"
	old := one("team/old transit")
	stateless := func(w *world) { w.snapshot.Plan.Saved, w.snapshot.StateErr = true, errors.New("no backend") }
	judge(t, "creates", func(w *world) { w.options.Unmanaged = true }, []situation{
		{
			name: "nobody's", mounts: old, subject: subject,
			want: one("vault-mount-unmanaged warning edit/review park/review"),
			commands: []string{
				"# edit vault_mounts.tf: add a resource block for vault_mount.team_old " +
					"and an import block for vault_mount.team_old",
			},
			says: "a transit mount that is in no state",
		},
		{name: "not asked for", mounts: old, subject: subject, prepare: func(w *world) { w.options.Unmanaged = false }},
		{name: "built in", subject: "auth/token"},
		{name: "wanted by the plan", mounts: one("ignoring kv-v2"), subject: "ignoring"},
		{
			name: "another root's", mounts: old, subject: subject,
			prepare: func(w *world) { otherRoot(w, `vault_mount {"accessor":"transit_0001"}`) },
		},
		{
			name: "two roots could take it", mounts: old, subject: subject,
			prepare: func(w *world) { otherRoot(w) },
			want:    one("vault-mount-unmanaged warning"),
			says:    "in the one root that should own it",
		},
		{
			name: "two workspaces would take it", mounts: old, subject: subject,
			prepare: otherWorkspace(`vault_policy {"name":"theirs"}`),
			want:    one("vault-mount-unmanaged warning"),
			says:    "workspace",
		},
		{
			name: "another workspace's", mounts: old, subject: subject,
			prepare: otherWorkspace(`vault_mount {"accessor":"transit_0001"}`),
		},
		{
			name: "partial plan", mounts: old, subject: subject,
			prepare: func(w *world) { w.snapshot.Targeted = true },
			want:    one("vault-mount-unmanaged warning"),
			says:    "does not cover the whole configuration",
		},
		{name: "an unread state is not an empty one", mounts: old, subject: subject, prepare: stateless},
		{
			name: "an unread state is reported", mounts: old, subject: "unmanaged",
			prepare: stateless,
			want:    one("unchecked warning"),
			says:    "no backend",
		},
		{
			name: "parked", mounts: one("tfrepair-parked/x-1 kv"), subject: "tfrepair-parked/x-1",
			want: one("vault-mount-unmanaged info"),
			says: "was parked by a repair",
		},
	})
}

func TestStoredMounts(t *testing.T) {
	const gone, remade = "vault_mount.gone", "vault_auth_backend.remade"
	asRecorded := func(w *world) {
		names := map[string]string{
			"tainted": "tainted", "made-local": "made_local", "before": "renaming", "flat": "deepening",
		}
		for path, address := range names {
			w.mount(path, "transit")["accessor"] = w.accessor("vault_mount." + address)
		}
		w.mount("auth/people", "userpass")
	}
	moveTo := func(path string) func(*world) {
		return func(w *world) { w.mount(path, "kv")["accessor"] = w.accessor(gone) }
	}
	elsewhere := func(w *world) {
		for _, entry := range w.tables["sys/mounts"] {
			entry["accessor"] = "unrelated"
		}
	}
	keys := answers{"LIST tainted/keys": `{"keys":["a","b"]}`, "LIST made-local/keys": `{"keys":["a"]}`}
	policies := answers{
		"LIST sys/policies/acl":       `{"keys":["admins","draft","first"]}`,
		"GET sys/policies/acl/admins": `{"policy":"# live-marker"}`,
		"GET sys/policies/acl/draft":  `{"policy":"# nothing"}`,
	}
	judge(t, "stored", asRecorded, []situation{
		{
			name: "gone", subject: gone,
			want:     one("vault-mount-missing warning forget/safe apply/review"),
			commands: one("terraform state rm vault_mount.gone vault_kv_secret.inside"),
			says:     "so this is the right server",
		},
		{
			name: "wrong server", subject: gone,
			prepare:  elsewhere,
			want:     one("vault-mount-missing warning forget/destructive apply/destructive"),
			commands: one("terraform state rm vault_mount.gone vault_kv_secret.inside"),
			says:     "wrong server",
		},
		{
			name: "made through another provider", subject: gone,
			prepare:  func(w *world) { w.entry(gone).Provider.Alias = "old" },
			want:     one("vault-mount-missing warning forget/destructive apply/destructive"),
			commands: one("terraform state rm vault_mount.gone vault_kv_secret.inside"),
			says:     "vault.old",
		},
		{name: "denied is not gone", answers: answers{"GET sys/mounts": denied}, subject: gone},
		{
			name: "moved", subject: gone,
			prepare:  moveTo("new/home"),
			want:     one("vault-mount-moved error remount/review edit/review"),
			commands: one("vault secrets move new/home gone"),
			says:     "was moved to new/home",
		},
		{
			name: "moved, in the provider's namespace", subject: gone,
			prepare: func(w *world) {
				moveTo("new/home")(w)
				w.snapshot.Env = w.snapshot.Env.With("VAULT_NAMESPACE=admin/team")
			},
			want:     one("vault-mount-moved error remount/review edit/review"),
			commands: one("vault secrets move -namespace=admin/team new/home gone"),
			says:     "was moved to new/home",
		},
		{
			name: "moved, and adopted there by another root", subject: gone,
			prepare: func(w *world) {
				moveTo("new/home")(w)
				otherRoot(w, fmt.Sprintf(`vault_mount {"path":"new/home","accessor":%q}`, w.accessor(gone)))
			},
			want: one("vault-mount-moved error"),
			says: "vault_mount.theirs in platform",
		},
		{
			name: "moved, and its path taken", mounts: one("gone/sub pki"), subject: gone,
			prepare: moveTo("new"),
			want:    one("vault-mount-moved error edit/review"),
			commands: []string{
				`# edit main.tf: set path to "new" in vault_mount.gone`,
				"terraform state rm vault_mount.gone",
				"terraform import vault_mount.gone new",
			},
			says: "gone/sub",
		},
		{
			name: "no accessor to tell a move by", mounts: one("directory ad"),
			subject:  "vault_ad_secret_backend.no_accessor",
			want:     one("vault-mount-missing warning forget/review apply/review"),
			commands: one("terraform state rm vault_ad_secret_backend.no_accessor"),
			says:     "moved to directory",
		},
		{name: "tainted and empty", subject: "vault_mount.tainted"},
		{
			name: "tainted and in use", subject: "vault_mount.tainted",
			answers:  keys,
			want:     one("vault-mount-at-risk error untaint/safe"),
			commands: one("terraform untaint vault_mount.tainted"),
			says:     "2 keys",
		},
		{
			name: "tainted and closed", subject: "vault_mount.tainted",
			answers:  answers{"LIST tainted/keys": denied},
			want:     one("vault-mount-at-risk error untaint/review"),
			commands: one("terraform untaint vault_mount.tainted"),
			says:     "loses any data in it",
		},
		{
			name: "tainted, on the wrong server", subject: "vault_mount.tainted",
			answers:  keys,
			prepare:  elsewhere,
			want:     one("vault-mount-at-risk error untaint/destructive"),
			commands: one("terraform untaint vault_mount.tainted"),
			says:     "may be the wrong server",
		},
		{
			name: "an expression is never overwritten", subject: "vault_mount.made_local",
			answers:  keys,
			want:     one("vault-mount-at-risk error edit/review"),
			commands: one("# edit main.tf: ignore changes to local in vault_mount.made_local"),
			says:     "the change to `local` cannot be made in place",
		},
		{name: "a remount to a free path", subject: "vault_mount.renaming"},
		{
			name: "a remount to a taken path", mounts: one("after transit"), subject: "vault_mount.renaming",
			want: one("vault-mount-conflict error"),
			says: "after is taken by a transit mount",
		},
		{
			name: "a remount into itself", subject: "vault_mount.deepening",
			want: one("vault-mount-conflict error"),
			says: "a parent or a child of its current path",
		},
		{name: "an object replaced by one of a free name", subject: "vault_policy.renamed"},
		{
			name: "an object replaced by one that is live", subject: "vault_policy.renamed",
			answers: policies,
			want:    one("vault-object-overwrite error"),
			says:    "manages another policy",
		},
		{name: "an object replaced by one that the plan vacates", answers: policies, subject: "vault_policy.shifted"},
		{name: "made anew, with no aliases", subject: remade},
		{
			name: "made anew", subject: remade,
			prepare: func(w *world) {
				w.answers["LIST identity/group-alias/id"] = fmt.Sprintf(
					`{"keys":["7"],"key_info":{"7":{"name":"a; b","canonical_id":"g","mount_accessor":%q}}}`,
					w.accessor(remade))
			},
			want: one("vault-alias-dangling warning"),
			says: "vault write identity/group-alias/id/7 'name=a; b' canonical_id=g mount_accessor=userpass_0001",
		},
	})
}

func TestEachTableIsReadOnceForAllRules(t *testing.T) {
	w := newWorld(t, "creates", "5.9.0")
	w.mount("auth/sso", "oidc")
	w.mount("auth/wo", "jwt")
	w.run("")
	for call, want := range map[string]int{
		"GET auth/token/lookup-self": 1, "GET sys/auth": 1, "GET sys/audit": 0, "LIST identity/entity-alias/id": 1,
	} {
		if got := len(slices.DeleteFunc(slices.Clone(w.calls), func(c string) bool { return c != call })); got != want {
			t.Errorf("%s was called %d times, want %d", call, got, want)
		}
	}
}

func TestAFixIsWithheldIfItsEditCannotBeMade(t *testing.T) {
	const refusal = "this edit: main.tf is Terragrunt's copy"
	copied := func(w *world) { detecttest.Write(w.t, w.snapshot.Dir, ".terragrunt-source-manifest", "") }
	judge(t, "creates", copied, []situation{
		{
			name: "a mount that may be in use is not parked instead", mounts: one("team/kv kv-v2"),
			subject: "vault_mount.kv", want: one("vault-mount-orphaned error"), says: refusal,
		},
		{
			name: "a half-made one still is", provider: "3.0.1", mounts: one("auth/sso oidc"),
			subject:  "vault_jwt_auth_backend.oidc",
			want:     one("vault-mount-orphaned error park/safe cleanup/destructive"),
			commands: one("vault auth move auth/sso auth/tfrepair-parked/sso-0001"),
			says:     refusal,
		},
	})
	judge(t, "stored", copied, []situation{{
		name: "a mount at risk", mounts: one("made-local transit"),
		answers: answers{"LIST made-local/keys": `{"keys":["a"]}`},
		subject: "vault_mount.made_local", want: one("vault-mount-at-risk error"), says: refusal,
	}})
}

func TestWhatThePlanHasReadIsNotCalledUnreachable(t *testing.T) {
	for saved, want := range map[bool]string{false: "unchecked warning", true: "vault-unavailable error"} {
		w := newWorld(t, "stored", "5.9.0")
		closed := httptest.NewServer(w)
		closed.Close()
		w.snapshot.Env, w.snapshot.Plan.Saved = w.snapshot.Env.With("VAULT_ADDR="+closed.URL), saved
		if got := w.run("vault").findings; !slices.Equal(got, one(want)) {
			t.Errorf("with a plan that is saved (%t), got %q", saved, got)
		}
	}
}
