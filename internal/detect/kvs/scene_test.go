package kvs

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/lab/fakekvs"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/runlog"
	"tfrepair/internal/terraform/runner"
)

func TestMain(m *testing.M) {
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "AWS_") {
			_ = os.Unsetenv(name)
		}
	}
	m.Run()
}

// A scene is a plan that test/kvs recorded, with its stores in a stand-in.
type scene struct {
	*fakekvs.Server
	detect.Options
	t         *testing.T
	dir       string
	recording runner.Recording
	env       terraform.Env
	saved     bool
	stale     bool
}

var loopbackURL = regexp.MustCompile(`http://127\.0\.0\.1:\d+`)

func load(t *testing.T, name string) *scene {
	t.Helper()
	s := &scene{Server: fakekvs.Start(), t: t, dir: filepath.Join("testdata", name)}
	t.Cleanup(s.Close)
	read := func(file string) []byte {
		data, err := os.ReadFile(filepath.Join(s.dir, file))
		s.check(err)
		// The plan's variables name the stand-in that was used for the recording, which no longer runs.
		return loopbackURL.ReplaceAll(data, []byte(s.URL))
	}
	s.recording = runner.Recording{Stream: read("plan.jsonl"), Plan: read("plan.json"), State: read("state.json")}
	var stores []fakekvs.Store
	s.check(json.Unmarshal(read("stores.json"), &stores))
	for _, store := range stores {
		s.CreateStore(store.Name, store.Comment, store.Keys)
		s.Edit(store.Name, func(live *fakekvs.Store) { live.ARN, live.ControlETag = store.ARN, store.ControlETag })
	}
	s.env = terraform.Env{
		"HOME=" + t.TempDir(), "AWS_ACCESS_KEY_ID=k", "AWS_SECRET_ACCESS_KEY=s",
		"AWS_ENDPOINT_URL=" + s.URL, "HTTP_PROXY=" + s.URL, "HTTPS_PROXY=" + s.URL, "TF_VAR_endpoint=" + s.URL,
	}
	return s
}

func (s *scene) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// rewrite makes a variant of the recording.
func (s *scene) rewrite(old, replacement string) {
	s.t.Helper()
	if !strings.Contains(string(s.recording.Plan), old) {
		s.t.Fatalf("the plan has no %q", old)
	}
	for _, data := range []*[]byte{&s.recording.Plan, &s.recording.State} {
		*data = []byte(strings.ReplaceAll(string(*data), old, replacement))
	}
}

// logged gives the scene a log with one error.
func (s *scene) logged(address, summary, detail string) {
	s.t.Helper()
	if address != "" {
		summary += "\n\n  with " + address + ","
	}
	var err error
	s.Log, err = runlog.Read(strings.NewReader("Error: " + summary + "\n\n" + detail + "\n"))
	s.check(err)
}

// otherRoot adds a root whose state has one object.
func (s *scene) otherRoot(resourceType, attributes string) {
	s.t.Helper()
	s.Others = append(s.Others, detecttest.OtherRoot(s.t, "live/edge", resourceType+" "+attributes))
}

var shorten = strings.NewReplacer(exclusiveType, "list", keyType, "key", storeType, "store")

// findings are indexed by their line, in the form that want takes.
type findings map[string]detect.Finding

// want runs the rules, and checks what they find before any covers another. A
// line is "RULE SUBJECT SEVERITY", and then any recommended fix as "KIND RISK".
func (s *scene) want(rules []detect.Rule, lines ...string) findings {
	s.t.Helper()
	snapshot := detecttest.Snapshot(s.t, s.dir, s.recording, s.env...)
	snapshot.Plan.Saved, snapshot.Plan.Stale = s.saved, s.stale
	pass, all := detecttest.Pass(snapshot, s.Options), findings{}
	var got []string
	var story strings.Builder
	for _, f := range detecttest.RunAll(s.t, pass, rules...) {
		line := shorten.Replace(fmt.Sprint(f.Rule, " ", f.Subject, " ", f.Severity))
		if len(f.Fixes) > 0 {
			line += fmt.Sprint(" ", f.Fixes[0].Kind, " ", f.Fixes[0].Risk)
		}
		if strings.Contains(said(f), "MARKER") {
			s.t.Errorf("%s shows a value:\n%s", line, said(f))
		}
		got, all[line] = append(got, line), f
		story.WriteString(said(f))
	}
	slices.Sort(got)
	if diff := cmp.Diff(slices.Sorted(slices.Values(lines)), slices.Compact(got)); diff != "" {
		s.t.Fatalf("(-want +got):\n%s%s", diff, story.String())
	}
	if writes := s.Writes(); len(writes) > 0 {
		s.t.Errorf("the rules wrote: %v", writes)
	}
	return all
}

// wantOne is want for a single finding, which must say each of the texts.
func (s *scene) wantOne(rules []detect.Rule, line string, texts ...string) detect.Finding {
	s.t.Helper()
	f := s.want(rules, line)[line]
	for _, text := range texts {
		if !strings.Contains(said(f), text) {
			s.t.Errorf("%s does not say %q:\n%s", line, text, said(f))
		}
	}
	return f
}

func (s *scene) wantCalls(action string, want int) {
	s.t.Helper()
	if got := len(s.Calls(action)); got != want {
		s.t.Errorf("%d calls of %s, want %d", got, action, want)
	}
}

func said(f detect.Finding) string {
	var text strings.Builder
	fmt.Fprintln(&text, f.Summary, strings.Join(f.Evidence, "\n"), f.Advice, f.Sides, f.Attributes)
	for _, offered := range f.Fixes {
		fmt.Fprintln(&text, offered.Title, offered.Basis, offered.Afterwards,
			offered.Commands(terraform.Engine{Name: "terraform"}))
	}
	return text.String()
}

func only(rules ...detect.Rule) []detect.Rule { return rules }

func manyKeys(n int) map[string]string {
	keys := map[string]string{}
	for i := range n {
		keys[fmt.Sprintf("filler-%05d", i)] = "MARKER"
	}
	return keys
}
