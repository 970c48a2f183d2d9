package detect_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfplan"
)

func commands(t *testing.T, edit *detect.BlockEdit) string {
	t.Helper()
	steps, err := edit.Steps()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(fix.Fix{Steps: steps}.Commands(detecttest.Engine), "\n")
}

func TestSet(t *testing.T) {
	live := detecttest.Value(t, `{"v":2,"tags":{"a":2},"n":[{"v":2}],"secret":"x"}`).
		WithSensitivePath("secret").With("later", attr.Unknown())
	for _, tt := range []struct {
		body, path string
		change     string
		refusal    error
	}{
		{"v = 1", "v", "set v to 2 in", nil},
		{"", "v", "set v to 2 in", nil},
		{"gone = 1", "gone", "remove gone from", nil},
		{"tags = { a = 1, b = var.b }", "tags.a", "set tags.a to 2 in", nil},
		{"", "tags.a", `set tags to {"a":2} in`, nil},
		{"n {\nv = 1\n}", "n.0.v", "set n.0.v to 2 in", nil},
		{"v = var.v", "v", "", detect.ErrExpression},
		{"tags = merge({ a = 1 })", "tags.a", "", detect.ErrExpression},
		{`secret = "y"`, "secret", "", detect.ErrSensitive},
		{"n {\nv = 1\n}\nn {\nv = 1\n}", "n.0.v", "", detect.ErrNotALiteral},
		{"", "n", "", detect.ErrNotALiteral},
		{"", "gone", "", detect.ErrNotALiteral},
		{"later = 1", "later", "", detect.ErrNotALiteral},
	} {
		edit := root{files: mainFile(block(tt.body))}.pass(t).EditBlock(detecttest.Address(t, "a_b.c"))
		err, want := edit.Set(live, strings.Split(tt.path, ".")), ""
		if tt.change != "" {
			want = "# edit main.tf: " + tt.change + " a_b.c"
		}
		if got := commands(t, edit); !errors.Is(err, tt.refusal) || got != want {
			t.Errorf("%s in %q: got %q, %v; want %q, %v", tt.path, tt.body, got, err, want, tt.refusal)
		}
	}
}

func TestSetWritesAllOrNothing(t *testing.T) {
	edit := root{files: mainFile(block("v = 1\nw = var.w"))}.pass(t).EditBlock(detecttest.Address(t, "a_b.c"))
	err := edit.Set(detecttest.Value(t, `{"v":2,"w":2}`), attr.Path{"v"}, attr.Path{"w"})
	if !errors.Is(err, detect.ErrExpression) || commands(t, edit) != "" {
		t.Errorf("got %q, %v", commands(t, edit), err)
	}
}

func TestEachChangeGoesToTheFileThatCounts(t *testing.T) {
	edit := root{files: map[string]string{
		"main.tf":     block("v = 1\nw = 1"),
		"override.tf": block("w = 3\nlifecycle { ignore_changes = [x] }"),
	}}.pass(t).EditBlock(detecttest.Address(t, "a_b.c"))
	live := detecttest.Value(t, `{"v":2,"w":2,"tags":{"a":2},"n":[{"v":2}]}`)
	if err := edit.Set(live, attr.Path{"v"}, attr.Path{"w"}); err != nil {
		t.Fatal(err)
	}
	for _, path := range []attr.Path{{"tags", "a"}, {"n"}, {"n"}} {
		edit.Ignore(live, path)
	}
	const want = `# edit main.tf: set v to 2 in a_b.c
# edit override.tf: set w to 2 in a_b.c
# edit override.tf: ignore changes to tags["a"], n in a_b.c`
	if got := commands(t, edit); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestStepsAreRefusedWhereNoFileCanBeEdited(t *testing.T) {
	for want, files := range map[error]map[string]string{
		detect.ErrJSONFile: {"a.tf.json": `{"resource":{"a_b":{"c":{"v":1}}}}`},
		detect.ErrNoBlock:  nil,
	} {
		edit := root{files: files}.pass(t).EditBlock(detecttest.Address(t, "a_b.c"))
		edit.Ignore(attr.Value{}, attr.Path{"v"})
		if steps, err := edit.Steps(); !errors.Is(err, want) || len(steps) > 0 {
			t.Errorf("got %v, %v; want %v", steps, err, want)
		}
	}
}

func TestAValueIsNeverWrittenForAnotherInstance(t *testing.T) {
	instance := func(index int) string {
		return fmt.Sprintf(`{"mode":"managed","type":"a_b","name":"c","index":%d,"change":{"actions":["no-op"]}}`,
			index)
	}
	call := func(name, source string) string { return fmt.Sprintf("module %q {\nsource = %q\n}\n", name, source) }
	counted, plain := mainFile(block("count = var.n\nv = 1")), block("v = 1")
	for name, tt := range map[string]struct {
		root     root
		address  string
		targeted bool
		want     detect.EditReach
	}{
		"its own block": {root: root{files: mainFile(plain)}, address: "a_b.c"},
		"a module inside": {
			root:    root{files: map[string]string{"main.tf": call("m", "./m"), "m/main.tf": plain}},
			address: "module.m.a_b.c",
		},
		"a sole instance": {
			root:    root{files: counted, changes: []string{instance(0)}},
			address: "a_b.c[0]", want: detect.EditReach{Repeated: true},
		},
		"two instances": {
			root:    root{files: counted, changes: []string{instance(0), instance(1)}},
			address: "a_b.c[0]", want: detect.EditReach{Repeated: true, Instances: true},
		},
		"a targeted plan": {
			root: root{files: counted, changes: []string{instance(0)}}, targeted: true,
			address: "a_b.c[0]", want: detect.EditReach{Repeated: true, Instances: true},
		},
		"two callers": {
			root:    root{files: map[string]string{"main.tf": call("m", "./m") + call("n", "./m"), "m/main.tf": plain}},
			address: "module.m.a_b.c", want: detect.EditReach{Callers: true},
		},
		"a module outside": {
			root:    root{files: map[string]string{"main.tf": call("m", "../m"), "../m/main.tf": plain}},
			address: "module.m.a_b.c", want: detect.EditReach{OtherRoots: true},
		},
	} {
		pass := tt.root.pass(t)
		pass.Targeted = tt.targeted
		edit := pass.EditBlock(detecttest.Address(t, tt.address))
		if edit.Reach != tt.want {
			t.Errorf("%s: the reach is %+v, want %+v", name, edit.Reach, tt.want)
		}
		err, mayWrite := edit.Set(detecttest.Value(t, `{"v":2}`), attr.Path{"v"}), tt.want == detect.EditReach{}
		if mayWrite && err != nil || !mayWrite && !errors.Is(err, detect.ErrSharedBlock) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAValueIsNotWrittenForAWorkspaceThatMayGetIt(t *testing.T) {
	// The other workspace's object is named "theirs", as if it had not applied a moved block yet.
	for resource, want := range map[string]bool{`a_b {"v": 2}`: false, `a_b {"v": 1}`: true, `x_y {"v": 2}`: true} {
		pass := root{files: mainFile(block("v = 1"))}.pass(t)
		prod := detecttest.OtherRoot(t, "workspace prod", resource)
		prod.Workspace = "prod"
		pass.ReadWorkspaces = func(context.Context) detect.Rivals {
			return detect.Rivals{Read: []detect.OtherRoot{prod}}
		}
		edit := pass.EditBlock(detecttest.Address(t, "a_b.c"))
		change := tfplan.NewRead(addrs.Address{}, detecttest.Value(t, `{"v": 2}`), detecttest.Value(t, `{"v": 1}`))
		_, err := edit.Keep(t.Context(), change, attr.Path{"v"})
		if got := errors.Is(err, detect.ErrOtherWorkspace); got != want {
			t.Errorf("with %s in prod, got %t", resource, got)
		}
	}
}

func TestAWorkspacesOwnVariableFileServesNoOther(t *testing.T) {
	for file, want := range map[string]int{
		"env/prod.tfvars": 0, "env/prod/main.tfvars": 0, "preprod.tfvars": 1, "common.tfvars": 1,
	} {
		dir := t.TempDir()
		detecttest.Write(t, dir, "main.tf", `variable "x" {}`)
		detecttest.Write(t, dir, file, "x = 1")
		pass := detecttest.PassOf(t, dir, runner.Recording{})
		variables, err := eval.ReadVariables(dir, []eval.Input{{File: file}}, os.LookupEnv, pass.Config.Root)
		pass.Variables, pass.Workspace = variables, "prod"
		pass.ReadWorkspaces = func(context.Context) detect.Rivals {
			return detect.Rivals{Read: []detect.OtherRoot{detecttest.OtherRoot(t, "workspace staging")}}
		}
		if served := pass.ServedBy(t.Context(), file); err != nil || len(served) != want {
			t.Errorf("%s serves %v: %v", file, served, err)
		}
	}
}

func TestADirectoryAboveTheRootDoesNotNameAVariableFile(t *testing.T) {
	pass := detecttest.PassOf(t, t.TempDir(), runner.Recording{})
	pass.Dir = "/repo/prod/app"
	for file, want := range map[string]bool{
		"/repo/prod/app/dev.tfvars": false, "/repo/prod/app/prod.tfvars": true, "envs/prod/main.tfvars": true, "": false,
	} {
		pass.Inputs = []eval.Input{{File: file}}
		if got := pass.UsesVarFileOf("prod"); got != want {
			t.Errorf("%q is named after prod: %t", file, got)
		}
	}
}
