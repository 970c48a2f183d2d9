package runlog

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
)

func hook(kind, action, address, id string) string {
	return fmt.Sprintf(`{"@level":"info","type":%q,"hook":{"resource":{"addr":%q},"action":%q,"id_value":%q}}`+"\n",
		kind, address, action, id)
}

func failure(summary string) string {
	return fmt.Sprintf(`{"@level":"error","type":"diagnostic","diagnostic":{"severity":"error","summary":%q}}`+"\n",
		summary)
}

func TestRead(t *testing.T) {
	tests := map[string]struct {
		log  string
		want reading
	}{
		"a paste that lost the first edge": {
			"Error: creating IAM Role (ci): EntityAlreadyExists\n│ \n│   with aws_iam_role.ci,\n│   on iam.tf line 4, in resource \"aws_iam_role\" \"ci\":\n│    4: resource {\n│ \n╵\nthanks for any help\n",
			reading{
				Errors: []seenError{{"aws_iam_role.ci", "iam.tf", 4, "creating IAM Role (ci): EntityAlreadyExists"}},
			},
		},
		"a box behind an unknown prefix": {
			"runner-7 | ╷\nrunner-7 | │ Error: no\nrunner-7 | │   with a_b.c,\nrunner-7 | ╵\n",
			reading{Errors: []seenError{{Address: "a_b.c", Text: "no"}}},
		},
		"stdout cutting into a box": {
			"╷\n│ Error: no\na_b.d: Creation complete after 1s [id=7]\n│   with a_b.c,\n╵\n",
			reading{Errors: []seenError{{Address: "a_b.c", Text: "no"}}, Created: []Creation{{"a_b.d", "7"}}},
		},
		"PowerShell's error record": {
			"terraform : Error: no\nAt line:1 char:1\n+ terraform apply 2>&1 > log\n+ ~~~~~\n    + CategoryInfo          : NotSpecified\n    + FullyQualifiedErrorId : NativeCommandError\n\n  with a_b.c,\n",
			reading{Errors: []seenError{{Address: "a_b.c", Text: "no"}}},
		},
		"Terraform 0.11": {
			"Error: Error applying plan:\n\n1 error(s) occurred:\n\n* module.m.aws_x.y[1]: 1 error(s) occurred:\n\n* aws_x.y.1: it already exists\n",
			reading{
				Errors: []seenError{
					{Text: "Error applying plan: 1 error(s) occurred:"},
					{Address: "aws_x.y[1]", Text: "it already exists"},
				},
			},
		},
		"a summary over many lines": {
			"Error: error writing to Vault.\n\nURL: POST /v1/sys/auth\nCode: 400. Errors:\n\n* path is already in use at a/\n\n  with vault_mount.a,\n  on main.tf line 1, in resource \"vault_mount\" \"a\":\n   1: resource {\n\n",
			reading{
				Errors: []seenError{{
					"vault_mount.a", "main.tf", 1,
					"error writing to Vault. URL: POST /v1/sys/auth Code: 400. Errors: * path is already in use at a/",
				}},
			},
		},
		"doubled quotes": {
			"Error: no\n\n  with a_b.c[\"\"k\"\"],\n",
			reading{Errors: []seenError{{Address: `a_b.c["k"]`, Text: "no"}}},
		},
		"blank lines dropped": {
			"Error: one\n  with a_b.c,\nError: two\n  with a_b.d,\n",
			reading{Errors: []seenError{{Address: "a_b.c", Text: "one"}, {Address: "a_b.d", Text: "two"}}},
		},
		"a provider crash": {
			"Stack trace from the terraform-provider-vault plugin:\n\npanic: nil map\n\ngoroutine 7 [running]:\nmain.f()\n\nError: The terraform-provider-vault plugin crashed!\n",
			reading{
				Errors: []seenError{{Text: "panic: nil map"}, {Text: "The terraform-provider-vault plugin crashed!"}},
			},
		},
		"a killed run": {
			"a_b.c: Creating...\na_b.d[\"x: y\"]: Creating...\na_b.c: Creation complete after 1s [id=[1]]\na_b.d[\"x: y\"]: Still creating... [10s elapsed]\n",
			reading{Creating: []string{`a_b.d["x: y"]`}, Created: []Creation{{"a_b.c", "[1]"}}},
		},
		"a killed run cut in mid-event": {
			hook("apply_start", "create", "a_b.c", "") + `{"@level":"info","type":"apply_comp`,
			reading{Creating: []string{"a_b.c"}},
		},
		"created and destroyed again": {
			"a_b.c: Creation complete after 1s [id=1]\na_b.c: Destroying... [id=1]\na_b.c: Destruction complete after 0s\n",
			reading{},
		},
		"created before its predecessor is destroyed": {
			"a_b.c: Creation complete after 1s [id=2]\na_b.c (deposed object 5e1f): Destroying... [id=1]\na_b.c: Destruction complete after 0s\n",
			reading{Created: []Creation{{"a_b.c", "2"}}},
		},
		"the only failed delete": {
			hook("apply_start", "delete", "a_b.c", "1") + hook("apply_errored", "delete", "a_b.c",
				"") + failure("refused"),
			reading{Errors: []seenError{{Address: "a_b.c", Text: "refused"}}},
		},
		"failed deletes told apart by ID": {
			"a_b.c: Destroying... [id=1]\na_b.d: Destroying... [id=12]\n\nError: deleting (12)\n\nError: deleting (1)\n\nError: who knows\n",
			reading{
				Errors: []seenError{
					{Text: "who knows"}, {Address: "a_b.c", Text: "deleting (1)"},
					{Address: "a_b.d", Text: "deleting (12)"},
				},
			},
		},
		"a failure to save is no delete's": {
			"a_b.c: Destroying... [id=1]\n\nError: Failed to save state\n",
			reading{Errors: []seenError{{Text: "Failed to save state"}}},
		},
		"escapes inside an event": {
			`{"@level":"error","type":"diagnostic","diagnostic":{"severity":"error","summary":"a\u001b]0;title\u0007b\u009b"}}`,
			reading{Errors: []seenError{{Text: "ab"}}},
		},
		"a warning is no error": {"Warning: deprecated\n\n  with a_b.c,\n", reading{}},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			log := read(t, tt.log)
			if diff := cmp.Diff(tt.want, readingOf(log)); diff != "" || !log.Recognised() {
				t.Errorf("recognised: %v (-want +got):\n%s", log.Recognised(), diff)
			}
		})
	}
}

func TestLockInfoKeepsItsLines(t *testing.T) {
	log := read(t,
		"╷\n│ Error: Error acquiring the state lock\n│ \n│ Lock Info:\n│   ID:        7f\n│   Who:       ci@runner\n╵\n")
	if got, want := log.Errors()[0].Detail, "Lock Info:\n  ID:        7f\n  Who:       ci@runner"; got != want {
		t.Errorf("detail = %q, want %q", got, want)
	}
}

func TestNothingRecognisable(t *testing.T) {
	for _, text := range []string{
		"", "\ufeff", "make: *** [all] Error 1\n", `{"level":"info"}`, "Error: Process completed with exit code 1.\n",
	} {
		if read(t, text).Recognised() {
			t.Errorf("%q is recognised", text)
		}
	}
	if !read(t, "No changes. Your infrastructure matches the configuration.\n").Recognised() {
		t.Error("a clean plan is not recognised")
	}
}

func TestNilLogIsEmpty(t *testing.T) {
	var log *Log
	if log.Recognised() || len(log.Omissions())+len(log.Errors())+len(log.Creating())+len(log.Created()) > 0 {
		t.Error("a nil log holds something")
	}
}

func TestUnreadableInput(t *testing.T) {
	for want, r := range map[error]io.Reader{
		ErrZipped:     strings.NewReader("PK\x03\x04\x14\x00"),
		ErrCompressed: strings.NewReader("\x1f\x8b\x08\x00"),
		ErrNotText:    strings.NewReader(strings.Repeat("\x00", 1000)),
		io.ErrClosedPipe: io.MultiReader(strings.NewReader(strings.Repeat("x\n", 1000)),
			iotest.ErrReader(io.ErrClosedPipe)),
	} {
		if _, err := Read(r); !errors.Is(err, want) {
			t.Errorf("error = %v, want %v", err, want)
		}
	}
}

func TestLineLimit(t *testing.T) {
	event := strings.TrimSpace(failure("kept"))
	for size, skipped := range map[int]bool{MaxLine: false, MaxLine + 1: true, 3 * MaxLine: true} {
		log := read(t, "x\r\n"+strings.Repeat(" ", size-len(event))+event+"\r\n"+failure("after"))
		errs := log.Errors()
		if (len(errs) == 1) != skipped || (len(log.Omissions()) == 1) != skipped ||
			errs[len(errs)-1].Summary != "after" {
			t.Errorf("a line of %d bytes: errors %v, omissions %v", size, errs, log.Omissions())
		}
	}
}

func TestMemoryIsBounded(t *testing.T) {
	r, w := io.Pipe()
	go func() {
		padding := strings.Repeat("x", 32<<10)
		for i := range 2 * maxErrors {
			_, _ = fmt.Fprintf(w, "%s %s", padding, failure(fmt.Sprint(i)))
		}
		_ = w.Close()
	}()
	log, err := Read(r)
	if err != nil {
		t.Fatal(err)
	}
	var mem runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&mem)
	if len(log.Errors()) != maxErrors || len(log.Omissions()) != 1 || mem.HeapAlloc > 16<<20 {
		t.Errorf("64 MiB of log left %d errors, omissions %v and %d bytes in use", len(log.Errors()), log.Omissions(),
			mem.HeapAlloc)
	}
}

func TestConcerns(t *testing.T) {
	partial := read(t, "Error: no\n\n  on modules\\x\\main.tf line 28, in resource \"a_b\" \"c\":\n").Errors()[0]
	masked := read(t, "Error: no\n\n  with module.***.a_b.c[\"***-eu\"],\n").Errors()[0]
	for _, tt := range []struct {
		d       Diagnostic
		address string
		want    bool
	}{
		{partial, "a_b.c", true},
		{partial, `module.m["x.y"].a_b.c[0]`, true},
		{partial, "data.a_b.c", false},
		{partial, "a_b.cd", false},
		{masked, `module.shop.a_b.c["shop-eu"]`, true},
		{masked, `module.shop.a_b.c["shop-us"]`, false},
		{Diagnostic{Address: "a_b.c"}, "a_b.c[0]", false},
		{Diagnostic{}, "", false},
	} {
		if got := tt.d.Concerns(tt.address); got != tt.want {
			t.Errorf("%q concerns %q = %v", tt.d.Address, tt.address, got)
		}
	}
}

func TestMentions(t *testing.T) {
	for text, want := range map[string]bool{
		"name already\n  exists":  true,
		"name already e***ists":   true,
		"name al*** exists":       true,
		"name *** on the account": false,
		"a***s":                   false,
	} {
		if got := (Diagnostic{Summary: text}).Mentions("already exists"); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	text := strings.Repeat("2026-05-26T18:49:47.055Z [TRACE] dag/walk: vertex \"a_b.c\" is waiting for \"provider\"\n",
		10_000) + recorded(b)["colour"]
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if _, err := Read(strings.NewReader(text)); err != nil {
			b.Fatal(err)
		}
	}
}
