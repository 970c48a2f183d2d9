package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

var testRules = []string{"drift", "token-expired", "token-expiring", "vault-mount-unmanaged"}

func mustParse(t *testing.T, source string) *File {
	t.Helper()
	file, err := Parse(filepath.FromSlash("/repo/"+Name), []byte(source), testRules)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// tree writes the files below a new directory.
func tree(t *testing.T, files map[string]string) string {
	t.Helper()
	top := t.TempDir()
	for name, content := range files {
		path := filepath.Join(top, name)
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600))
		if err != nil {
			t.Fatal(err)
		}
	}
	return top
}

func TestLoadFindsTheNearestFileInTheRepository(t *testing.T) {
	top := tree(t, map[string]string{
		Name: "", "loose/main.tf": "",
		"repo/.git/HEAD": "", "repo/" + Name: "", "repo/a/b/main.tf": "", "repo/own/" + Name: "",
		"bare/.git": "gitdir: elsewhere", "bare/a/main.tf": "",
	})
	for dir, want := range map[string]string{"repo/a/b": "repo", "repo/own": "repo/own", "loose": ".", "bare/a": ""} {
		if want != "" {
			want = filepath.Join(top, want, Name)
		}
		file, err := Load(filepath.Join(top, dir), nil)
		if err != nil || file.Path != want {
			t.Errorf("Load(%s) = %+v, %v; want the file %q", dir, file, err, want)
		}
	}
}

func TestLoadStaysOutOfSharedDirectories(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no sticky directories")
	}
	top := tree(t, map[string]string{Name: "not HCL", "mine/main.tf": ""})
	if err := os.Chmod(top, 0o700|fs.ModeSticky); err != nil {
		t.Fatal(err)
	}
	file, err := Load(filepath.Join(top, "mine"), nil)
	if err != nil || file.Path != "" {
		t.Fatalf("Load = %+v, %v; want no file", file, err)
	}
	if _, ok := file.Token("vault_token"); !ok {
		t.Error("a project without a file lacks the built-in catalogue")
	}
}

func TestLoadRefusesWhatIsNoConfiguration(t *testing.T) {
	for want, files := range map[error]map[string]string{
		ErrTooLarge: {Name: strings.Repeat("#", maxSize+1)},
		ErrNotAFile: {Name + "/x": ""},
	} {
		if _, err := Load(tree(t, files), nil); !errors.Is(err, want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEncodingsReadTheSame(t *testing.T) {
	const source = "# Café\nignore {\n  rule = \"drift\"\n  reason = <<-EOT\n    déjà\n    vu\n  EOT\n}\n"
	crlf := strings.ReplaceAll(source, "\n", "\r\n")
	utf16 := func(order unicode.Endianness, mark unicode.BOMPolicy) string {
		text, err := unicode.UTF16(order, mark).NewEncoder().String(crlf)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	for name, text := range map[string]string{
		"plain": source, "CRLF": crlf, "CR": strings.ReplaceAll(source, "\n", "\r"), "BOM": "\ufeff" + crlf,
		"UTF-16LE":          utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16LE unmarked": utf16(unicode.LittleEndian, unicode.IgnoreBOM),
		"UTF-16BE":          utf16(unicode.BigEndian, unicode.UseBOM),
		"UTF-16BE unmarked": utf16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		if reason, _ := mustParse(t, text).Ignored("drift", "a.b", nil, time.Now()); reason != "déjà vu" {
			t.Errorf("%s: the reason is %q", name, reason)
		}
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	for _, tt := range []struct {
		source string // a semicolon ends a line
		line   int
		want   string
	}{
		{`;ignore {`, 2, "Unclosed configuration block"},
		{`;ignores {;}`, 2, `Did you mean "ignore"?`},
		{`colour = true`, 1, `"colour" is not expected`},
		{`future {;};format_version = 2`, 3, "needs a newer tfrepair"},
		{`ignore {;rule = "drift";reson = "x";}`, 3, `Did you mean "reason"?`},
		{`ignore {;rule = "drift";}`, 1, `"reason" is required`},
		{`ignore {;rule = "drift";reason = " ";}`, 3, "reason is empty"},
		{`ignore {;reason = "x";}`, 1, "needs a rule, an address or both"},
		{`ignore {;reason = "x";rule = "token_expird";}`, 3, `did you mean "token-expired"?`},
		{`ignore {;reason = "x";rule = "nope-*";}`, 3, "`tfrepair rules` lists them"},
		{`ignore {;reason = "x";rule = "";}`, 3, `unknown rule ""`},
		{`ignore {;reason = "x";address = "";}`, 3, "address is empty"},
		{`ignore {;reason = "x";rule = "drift";attributes = [];}`, 4, "attributes is empty"},
		{`ignore {;reason = "x";rule = "drift";until = "01/02/2027";}`, 4, `"YYYY-MM-DD", not "01/02/2027"`},
		{`ignore {;reason = "x";rule = "drift";until = 2027-02-01;}`, 4, "a quoted date"},
		{`root "a" {};root "a" {}`, 2, "already defined on line 1"},
		{`root "" {}`, 1, "needs a name"},
		{`root "a" {;backend_config = 3;}`, 2, "list of string required"},
		{`token "a" {;secrets = [];}`, 2, "secrets must name"},
		{`token "a" {;secrets = ["k"];time_format = "iso";}`, 3, `one of "rfc3339"`},
		{`token "a" {;secrets = ["k"];dead_if = "expired";}`, 3, "without quotes"},
		{`token "a" {;secrets = ["k"];never_replace = false;}`, 3, "must give a reason"},
		{`token "a" {;secrets = ["k"];verified = "yes";}`, 3, `one of "ran"`},
		{`import_id "a" {;ids = "${name}";}`, 2, "must be a list"},
		{`import_id "a" {;ids = [lowr(name)];}`, 2, `Did you mean "lower"?`},
		{`;stateful "a" {}`, 2, "holds must say"},
		{`stateful "a" {;holds = false;}`, 1, "write unless = true"},
		{`stateful "a" {;unless = replica;}`, 1, "holds must say"},
		{`stateful "a" {;holds = rows;}`, 2, "Variables not allowed"},
		{`stateful "a" {;holds = "rows";unless = "replica";}`, 3, "without quotes"},
		{`stateful "a" {;holds = "rows";unless = isset(source);}`, 3, `Did you mean "is_set"?`},
		{`stateful "a" {;holds = "rows";protected_if = locked;}`, 3, "each clause its condition"},
		{`stateful "a" {;holds = "rows";softened_if = {;kept = "it is kept";};}`, 4, "without quotes"},
		{`stateful "a" {;holds = "rows";softened_if = {;"${lowr(name)}" = kept;};}`, 4, `Did you mean "lower"?`},
		{`stateful "a" {;holds = "rows";verified = "yes";}`, 3, `one of "ran"`},
		{`stateful "a" { holds = "rows" };stateful "a" { unless = true }`, 2, "already defined on line 1"},
		{";a = " + strings.Repeat("[", 5000), 2, "nested deeper"},
	} {
		_, err := Parse(Name, []byte(strings.ReplaceAll(tt.source, ";", "\n")), testRules)
		var fault *Error
		if !errors.As(err, &fault) || fault.Line != tt.line || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%.70s\n got %v\nwant line %d: %s", tt.source, err, tt.line, tt.want)
		}
	}
}

func TestRootPathsAreRelativeToTheFile(t *testing.T) {
	file := mustParse(t, `
format_version = 1
root "prod" {
  dir            = "stacks/app"
  workspace      = "prod"
  var_files      = ["env\\prod.tfvars"]
  backend_config = ["env/prod.tfbackend", "key=app/prod"]
}
root "dev" {
  backend_config = { key = "app/dev", encrypt = true }
}`)
	path := filepath.FromSlash
	want := []Root{
		{
			Name: "prod", Dir: path("/repo/stacks/app"), Workspace: "prod",
			VarFiles:      []string{path("/repo/env/prod.tfvars")},
			BackendConfig: []string{path("/repo/env/prod.tfbackend"), "key=app/prod"},
		},
		{Name: "dev", Dir: path("/repo"), BackendConfig: []string{"encrypt=true", "key=app/dev"}},
	}
	if diff := cmp.Diff(want, file.Roots); diff != "" {
		t.Error(diff)
	}
}
