package kvs

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/lab/fakekvs"
)

func TestImports(t *testing.T) {
	s := load(t, "losses")
	found := s.want(Rules(), losses...)
	for line, want := range map[string]string{
		losses[0]: "[terraform import " + keyType + ".differs '" + s.Store("shared").ARN + ",/a b/é']",
		losses[2]: "[terraform state rm " + keyType + ".reborn terraform import " + keyType + ".reborn " +
			s.Store("reborn").ARN + ",k]",
		losses[3]: "[terraform import " + exclusiveType + ".all " + s.Store("listed").ARN + "]",
	} {
		if got := said(found[line]); !strings.Contains(got, want) {
			t.Errorf("%s: want %s in\n%s", line, want, got)
		}
	}
}

func TestExclusiveCreate(t *testing.T) {
	others := losses[:3]
	for name, tt := range map[string]struct {
		live map[string]string
		want []string
	}{
		"on an empty store": {map[string]string{}, nil},
		"over equal values": {
			map[string]string{"kept": "1"}, []string{"kvs-key-overwrite list.all warning import review"},
		},
		"over another value": {map[string]string{"kept": "1.0"}, losses[3:4]},
	} {
		t.Run(name, func(t *testing.T) {
			s := load(t, "losses")
			s.Edit("listed", func(store *fakekvs.Store) { store.Keys = tt.live })
			s.want(only(keyOverwrite), append(tt.want, others...)...)
		})
	}
}

func TestWhatAnotherRootHoldsIsNotAdopted(t *testing.T) {
	t.Run("a store", func(t *testing.T) {
		s := load(t, "orphan")
		s.otherRoot(storeType, fmt.Sprintf(`{"arn":%q}`, s.Store("edge").ARN))
		s.wantOne(Rules(), "kvs-store-orphaned store.edge error", "theirs in the root live/edge")
	})
	t.Run("a store of that name in another account", func(t *testing.T) {
		s := load(t, "orphan")
		s.otherRoot(storeType, `{"name":"edge","arn":"arn:aws:cloudfront::2:key-value-store/x"}`)
		s.wantOne(Rules(), "kvs-store-orphaned store.edge error import review")
	})
	t.Run("a key", func(t *testing.T) {
		s := load(t, "losses")
		s.otherRoot(keyType, fmt.Sprintf(`{"key_value_store_arn":%q,"key":"same","value":"1"}`, s.Store("shared").ARN))
		s.want(only(keyConflict, keyOverwrite), "kvs-key-conflict key.same warning",
			"kvs-key-overwrite key.same warning", losses[0], losses[2], losses[3])
	})
	t.Run("in another workspace", func(t *testing.T) {
		s := load(t, "losses")
		s.otherRoot(keyType, fmt.Sprintf(`{"key_value_store_arn":%q,"key":"same","value":"1"}`, s.Store("shared").ARN))
		s.otherRoot(exclusiveType, fmt.Sprintf(`{"key_value_store_arn":%q}`, s.Store("listed").ARN))
		workspaces := detect.Rivals{Read: s.Others}
		s.Others, s.ReadWorkspaces = nil, func(context.Context) detect.Rivals { return workspaces }
		s.want(only(keyOverwrite), "kvs-key-overwrite key.same warning", "kvs-key-overwrite list.all error",
			losses[0], losses[2])
	})
	t.Run("every key", func(t *testing.T) {
		s := load(t, "losses")
		s.otherRoot(exclusiveType, fmt.Sprintf(`{"key_value_store_arn":%q}`, s.Store("listed").ARN))
		s.wantOne(only(keyConflict), "kvs-key-conflict list.all error",
			"2 resources each own all the keys", "live/edge")
	})
	t.Run("every key, against ours", func(t *testing.T) {
		s := load(t, "race")
		const pairs = `[{"key":"a","value":"on"},{"key":"b","value":"MARKER"}]`
		s.otherRoot(exclusiveType,
			fmt.Sprintf(`{"key_value_store_arn":%q,"resource_key_value_pair":%s}`, s.Store("edge").ARN, pairs))
		s.wantOne(Rules(), `kvs-key-conflict key.flag["a"] error`, `1 key that it does not list: "c"`,
			`another value for 1 key: "b"`, `same value for 1 key: "a"`)
	})
}

func TestOrphan(t *testing.T) {
	s := load(t, "orphan")
	if f := s.wantOne(Rules(), "kvs-store-orphaned store.edge error import review"); len(f.Fixes[0].Imports()) != 3 {
		t.Errorf("it imports %v", f.Fixes[0].Imports())
	}
	s.DeleteKey("edge", "/home")
	if f := s.wantOne(Rules(), "kvs-store-orphaned store.edge error import review"); len(f.Fixes[0].Imports()) != 2 {
		t.Errorf("with a key missing it imports %v", f.Fixes[0].Imports())
	}
	s.Edit("edge", func(store *fakekvs.Store) { store.Provisioning = 5 })
	s.wantOne(only(storeOrphaned), "kvs-store-orphaned store.edge error", "PROVISIONING")
	s.DeleteStore("edge")
	s.wantOne(Rules(), "unchecked store.edge info", "its keys will need")
}

func TestASavedPlanThatWasAppliedAlready(t *testing.T) {
	s := load(t, "orphan")
	s.saved, s.stale = true, true
	s.recording.State = fmt.Appendf(nil,
		`{"version":4,"resources":[{"mode":"managed","type":%q,"name":"edge",`+
			`"instances":[{"attributes":{"arn":%q}}]}]}`,
		storeType, s.Store("edge").ARN)
	s.wantOne(Rules(), "kvs-store-orphaned store.edge error", "created after the plan was made", "plan again")
}

func TestKeysThatChangeHandsAreNeverImported(t *testing.T) {
	load(t, "hands").want(Rules(),
		"kvs-key-conflict key.counted[0] error", "kvs-key-conflict key.first error", "kvs-key-conflict key.new error",
		"kvs-key-invalid key.long error", "kvs-key-overwrite key.second error")
}

func TestQuotas(t *testing.T) {
	t.Run("a key", func(t *testing.T) {
		s := load(t, "losses")
		s.rewrite(`"key":"fresh"`, `"key":"`+strings.Repeat("k", maxKeyBytes)+`"`)
		s.want(only(keyInvalid))
		s.rewrite(`"key":"kkk`, `"key":"kkkk`)
		s.wantOne(only(keyInvalid), "kvs-key-invalid key.fresh error", "513 bytes", `k…"`)
	})
	t.Run("the store", func(t *testing.T) {
		s := load(t, "race") // two keys of three bytes are there, and one is to come
		s.PutKeys("edge", map[string]string{"x": strings.Repeat("v", maxStoreBytes-10)})
		s.want(only(keyInvalid))
		s.PutKeys("edge", map[string]string{"y": ""})
		s.wantOne(only(keyInvalid), "kvs-key-invalid store.edge/size error", "5242881 bytes")
	})
}

func TestASensitiveValueIsNotAdoptedOverALiveOne(t *testing.T) {
	s := load(t, "losses")
	copied := t.TempDir()
	s.check(os.CopyFS(copied, os.DirFS(s.dir)))
	s.dir = copied
	keys, err := os.ReadFile(filepath.Join(s.dir, "new.tf"))
	s.check(err)
	detecttest.Write(t, s.dir, "new.tf", strings.Replace(string(keys), `"MARKER-planned"`, "var.secret", 1)+
		"variable \"secret\" {\n  default = \"MARKER-planned\"\n  sensitive = true\n}\n")
	s.want(only(keyOverwrite), "kvs-key-overwrite key.differs error", losses[1], losses[2], losses[3])
}
