package vault_test

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"tfrepair/internal/detect"
	"tfrepair/internal/terraform/tfstate"
)

type answers map[string]string

// A situation is a server as the rules find it, and what they must say about one subject.
type situation struct {
	name     string
	provider string
	mounts   []string // "PATH TYPE"
	answers  answers
	prepare  func(*world)

	subject string
	want    []string // the first line of each finding; optionally the first fix's commands too
	says    string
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
			got, text := w.run(s.subject)
			if strings.Contains(text+fmt.Sprint(got), "-marker") {
				t.Errorf("a secret is in\n%s\n%s", text, got)
			}
			if len(s.want) == 1 && len(got) > 1 && !strings.HasPrefix(got[len(got)-1], "vault-") {
				got = got[:1]
			}
			if diff := gocmp.Diff(s.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s%s", diff, text)
			}
			if !strings.Contains(text, s.says) {
				t.Errorf("%q is not in\n%s", s.says, text)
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
	var entries []string
	for _, resource := range resources {
		kind, attributes, _ := strings.Cut(resource, " ")
		entries = append(entries, fmt.Sprintf(`{"mode":"managed","type":%q,"name":"theirs","instances":[{"attributes":%s}]}`, kind, attributes))
	}
	state, err := tfstate.Parse([]byte(`{"version":4,"resources":[` + strings.Join(entries, ",") + `]}`))
	if err != nil {
		w.t.Fatal(err)
	}
	w.options.Others = append(w.options.Others, detect.OtherRoot{Name: "platform", State: state})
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
		{name: "half made", mounts: sso, subject: oidc, want: []string{
			"vault-mount-orphaned error finish/safe park/safe cleanup/destructive", write, "terraform import " + oidc + " sso",
		}},
		{name: "half made, with a role", mounts: sso, answers: role, subject: oidc, want: one("vault-mount-orphaned error finish/review park/review"), says: "1 role"},
		{
			name: "one check denied", mounts: sso, answers: answers{"LIST sys/leases/lookup/auth/sso": denied},
			subject: oidc, want: one("vault-mount-orphaned error finish/review park/review"), says: "permission denied",
		},
		{
			name: "a config that cannot be read is not overwritten", mounts: sso, answers: answers{"GET auth/sso/config": broken},
			subject: oidc, want: []string{"vault-mount-orphaned error import/review park/review", "terraform import " + oidc + " sso"},
		},
		{
			name: "complete", mounts: sso, answers: answers{"GET auth/sso/config": `{"oidc_client_id":"other"}`},
			subject: oidc, want: one("vault-mount-orphaned error import/review park/review"), says: "another root",
		},
		{name: "old provider, half made", provider: "3.0.1", mounts: sso, subject: oidc, want: []string{
			"vault-mount-orphaned error park/safe edit/review cleanup/destructive", "vault auth move auth/sso auth/tfrepair-parked/sso-0001",
		}},
		{name: "old provider, in use", provider: "3.7.0", mounts: sso, answers: role, subject: oidc, want: one("vault-mount-orphaned error edit/review park/review")},
		{name: "first provider without the trap", provider: "3.8.0", mounts: sso, answers: role, subject: oidc, want: one("vault-mount-orphaned error finish/review park/review")},
		{name: "write-only secret", mounts: one("auth/wo jwt"), subject: "vault_jwt_auth_backend.write_only", want: one(parkOnly), says: "write-only"},
		{name: "unknown value", mounts: one("auth/later jwt"), subject: "vault_jwt_auth_backend.unknown_url", want: one(parkOnly), says: "jwks_url is known only after apply"},
		{name: "never bootstraps Consul", mounts: one("consul consul"), subject: "vault_consul_secret_backend.bootstrap", want: one(parkOnly), says: "token is not set"},
		{
			name: "path defaults to the type", mounts: one("auth/approle approle"),
			subject: "vault_auth_backend.default_path", want: one("vault-mount-orphaned error import/review park/review cleanup/destructive"),
		},
		{
			name: "a trap that is already ignored", mounts: one("ignoring kv-v2"),
			subject: "vault_mount.ignoring", want: one("vault-mount-orphaned error import/review park/review cleanup/destructive"),
		},
		{name: "namespace", mounts: one("namespaced transit"), subject: "vault_mount.namespaced", want: []string{
			"vault-mount-orphaned error import/review park/review cleanup/destructive",
			"env TERRAFORM_VAULT_NAMESPACE_IMPORT=org terraform import vault_mount.namespaced namespaced",
		}},
		{
			name: "what is inside comes along", mounts: one("team/kv kv-v2"), subject: "vault_mount.kv", says: "vault_kv_secret_v2.db",
			answers: answers{"LIST team/kv/metadata": `{"keys":["app/"]}`, "LIST team/kv/metadata/app": `{"keys":["db"]}`, "GET team/kv/data/app/db": `{"data":{}}`},
			want:    one("vault-mount-orphaned error edit/review park/review"),
		},
		{name: "a table that is denied", answers: answers{"GET sys/auth": denied}, mounts: sso, subject: oidc},
		{
			name: "a dead token is not ours to report", answers: answers{"GET auth/token/lookup-self": denied}, mounts: sso,
			subject: "vault",
		},
		{name: "a failing server", answers: answers{"GET auth/token/lookup-self": broken}, subject: "vault", want: one("unchecked warning"), says: "internal error"},
	})
}

func TestConflicts(t *testing.T) {
	const kv = "vault_mount.kv"
	conflict := one("vault-mount-conflict error")
	judge(t, "creates", func(*world) {}, []situation{
		{name: "parent", mounts: one("team kv"), subject: kv, want: conflict, says: "is inside the mount at team"},
		{name: "child", mounts: []string{"team/kv-old kv", "team/kv/eu kv"}, subject: kv, want: conflict, says: "would enclose the mount at team/kv/eu"},
		{name: "type", mounts: one("team/kv transit"), subject: kv, want: conflict, says: "a transit mount"},
		{name: "jwt is not oidc", mounts: one("auth/sso jwt"), subject: "vault_jwt_auth_backend.oidc", want: conflict},
		{name: "neighbours", mounts: []string{"Team/kv kv", "team/k kv", "team/kv2 kv", "auth/team userpass"}, subject: kv},
		{
			name: "another root, by accessor", mounts: one("team/kv kv-v2"), subject: kv, want: conflict, says: "vault_mount.theirs in platform",
			prepare: func(w *world) { otherRoot(w, `vault_mount {"path":"elsewhere","accessor":"kv-v2_0001"}`) },
		},
		{
			name: "another root's tainted entry", mounts: one("auth/sso oidc"), subject: "vault_jwt_auth_backend.oidc", want: conflict,
			prepare: func(w *world) { otherRoot(w, `vault_jwt_auth_backend {"path":"sso","accessor":null}`) },
		},
		{
			name: "a root on another server", mounts: one("team/kv kv-v2"), subject: kv, want: one("vault-mount-orphaned error edit/review park/review cleanup/destructive"),
			prepare: func(w *world) { otherRoot(w, `vault_mount {"path":"team/kv","accessor":"kv_9999"}`) },
		},
	})
}

func TestOverwrites(t *testing.T) {
	const policy, key = "vault_policy.reader", "vault_transit_secret_backend_key.key"
	listed := `{"keys":["default","reader"]}`
	judge(t, "creates", func(*world) {}, []situation{
		{name: "new", answers: answers{"LIST sys/policies/acl": `{"keys":["default"]}`}, subject: policy},
		{
			name: "different", answers: answers{"LIST sys/policies/acl": listed, "GET sys/policies/acl/Reader": `{"policy":"# live-marker"}`},
			subject: policy, want: []string{"vault-object-overwrite error import/review", "terraform import vault_policy.reader Reader"}, says: "differs in `policy`",
		},
		{
			name: "equal", answers: answers{"LIST sys/policies/acl": listed, "GET sys/policies/acl/Reader": `{"policy":"# nothing"}`},
			subject: policy, want: one("vault-object-overwrite warning import/review"),
		},
		{
			name: "another root's", answers: answers{"LIST sys/policies/acl": listed, "GET sys/policies/acl/Reader": `{"policy":"# nothing"}`},
			prepare: func(w *world) { otherRoot(w, `vault_policy {"name":"reader"}`) },
			subject: policy, want: one("vault-object-overwrite warning"), says: "platform",
		},
		{name: "list denied", answers: answers{"LIST sys/policies/acl": denied}, subject: "vault/sys/policies/acl", want: one("unchecked warning")},
		{
			name: "read denied", mounts: one("transit transit"), answers: answers{"LIST transit/keys": `{"keys":["Key"]}`, "GET transit/keys/Key": denied},
			subject: key, want: one("vault-object-overwrite error import/review"), says: "could not be compared",
		},
		{name: "case matters here", mounts: one("transit transit"), answers: answers{"LIST transit/keys": `{"keys":["key"]}`}, subject: key},
		{
			name: "only a key/value store is read at any path", mounts: one("pki pki"), subject: "vault_generic_secret.anywhere",
			answers: answers{"LIST pki": `{"keys":["crl/"]}`, "LIST pki/crl": `{"keys":["rotate"]}`},
		},
		{
			name: "a second issuer", mounts: one("pki pki"), answers: answers{"LIST pki/issuers": `{"keys":["1"]}`},
			subject: "vault_pki_secret_backend_root_cert.ca", want: one("vault-object-overwrite warning"), says: "add another",
		},
	})
}

func TestUnmanaged(t *testing.T) {
	const subject = "team/old"
	old := one("team/old transit")
	stateless := func(w *world) { w.snapshot.Plan.Saved, w.snapshot.StateErr = true, errors.New("no backend") }
	judge(t, "creates", func(w *world) { w.options.Unmanaged = true }, []situation{
		{name: "nobody's", mounts: old, subject: subject, want: one("vault-mount-unmanaged warning edit/review park/review")},
		{name: "not asked for", mounts: old, subject: subject, prepare: func(w *world) { w.options.Unmanaged = false }},
		{name: "built in", subject: "auth/token"},
		{name: "wanted by the plan", mounts: one("ignoring kv-v2"), subject: "ignoring"},
		{name: "another root's", mounts: old, subject: subject, prepare: func(w *world) { otherRoot(w, `vault_mount {"accessor":"transit_0001"}`) }},
		{name: "two roots could take it", mounts: old, subject: subject, prepare: func(w *world) { otherRoot(w) }, want: one("vault-mount-unmanaged warning")},
		{name: "partial plan", mounts: old, subject: subject, prepare: func(w *world) { w.snapshot.Targeted = true }, want: one("vault-mount-unmanaged warning")},
		{name: "an unread state is not an empty one", mounts: old, subject: subject, prepare: stateless},
		{name: "an unread state is reported", mounts: old, subject: "unmanaged", prepare: stateless, want: one("unchecked warning")},
		{name: "parked", mounts: one("tfrepair-parked/x-1 kv"), subject: "tfrepair-parked/x-1", want: one("vault-mount-unmanaged info")},
	})
}

func TestStoredMounts(t *testing.T) {
	const gone, remade = "vault_mount.gone", "vault_auth_backend.remade"
	asRecorded := func(w *world) {
		for path, address := range map[string]string{"tainted": "tainted", "made-local": "made_local", "before": "renaming", "flat": "deepening"} {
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
		"GET sys/policies/acl/admins": `{"policy":"# live-marker"}`, "GET sys/policies/acl/draft": `{"policy":"# nothing"}`,
	}
	judge(t, "stored", asRecorded, []situation{
		{name: "gone", subject: gone, want: []string{
			"vault-mount-missing warning forget/safe apply/review", "terraform state rm vault_mount.gone vault_kv_secret.inside",
		}},
		{name: "wrong server", prepare: elsewhere, subject: gone, want: one("vault-mount-missing warning forget/destructive apply/destructive"), says: "wrong server"},
		{
			name: "made through another provider", subject: gone, want: one("vault-mount-missing warning forget/destructive apply/destructive"), says: "vault.old",
			prepare: func(w *world) { w.entry(gone).Provider.Alias = "old" },
		},
		{name: "denied is not gone", answers: answers{"GET sys/mounts": denied}, subject: gone},
		{name: "moved", prepare: moveTo("new/home"), subject: gone, want: []string{
			"vault-mount-moved error remount/review edit/review", "vault secrets move new/home gone",
		}},
		{name: "moved, and its path taken", mounts: one("gone/sub pki"), prepare: moveTo("new"), subject: gone, want: one("vault-mount-moved error edit/review"), says: "gone/sub"},
		{
			name: "no accessor to tell a move by", mounts: one("directory ad"),
			subject: "vault_ad_secret_backend.no_accessor", want: one("vault-mount-missing warning forget/review apply/review"), says: "moved to directory",
		},
		{name: "tainted and empty", subject: "vault_mount.tainted"},
		{name: "tainted and in use", answers: keys, subject: "vault_mount.tainted", want: one("vault-mount-at-risk error untaint/safe"), says: "2 keys"},
		{name: "tainted and closed", answers: answers{"LIST tainted/keys": denied}, subject: "vault_mount.tainted", want: one("vault-mount-at-risk error untaint/review")},
		{name: "tainted, on the wrong server", answers: keys, prepare: elsewhere, subject: "vault_mount.tainted", want: one("vault-mount-at-risk error untaint/destructive")},
		{name: "an expression is never overwritten", answers: keys, subject: "vault_mount.made_local", want: []string{
			"vault-mount-at-risk error edit/review", "# edit main.tf: ignore changes to local in vault_mount.made_local",
		}},
		{name: "a remount to a free path", subject: "vault_mount.renaming"},
		{name: "a remount to a taken path", mounts: one("after transit"), subject: "vault_mount.renaming", want: one("vault-mount-conflict error")},
		{name: "a remount into itself", subject: "vault_mount.deepening", want: one("vault-mount-conflict error"), says: "into or around itself"},
		{name: "an object replaced by one of a free name", subject: "vault_policy.renamed"},
		{name: "an object replaced by one that is live", answers: policies, subject: "vault_policy.renamed", want: one("vault-object-overwrite error"), says: "holds another policy"},
		{name: "an object replaced by one that the plan vacates", answers: policies, subject: "vault_policy.shifted"},
		{name: "made anew, with no aliases", subject: remade},
		{
			name: "made anew", subject: remade, want: one("vault-alias-dangling warning"), says: "vault write identity/group-alias/id/7 'name=a; b' canonical_id=g mount_accessor=userpass_0001",
			prepare: func(w *world) {
				w.answers["LIST identity/group-alias/id"] = fmt.Sprintf(
					`{"keys":["7"],"key_info":{"7":{"name":"a; b","canonical_id":"g","mount_accessor":%q}}}`, w.accessor(remade))
			},
		},
	})
}

func TestEachTableIsReadOnceForAllRules(t *testing.T) {
	w := newWorld(t, "creates", "5.9.0")
	w.mount("auth/sso", "oidc")
	w.mount("auth/wo", "jwt")
	w.run("")
	for call, want := range map[string]int{"GET auth/token/lookup-self": 1, "GET sys/auth": 1, "GET sys/audit": 0, "LIST identity/entity-alias/id": 1} {
		if got := len(slices.DeleteFunc(slices.Clone(w.calls), func(c string) bool { return c != call })); got != want {
			t.Errorf("%s was called %d times, want %d", call, got, want)
		}
	}
}
