package terragrunt

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mattn/go-shellwords"

	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/runner"
)

// project writes the files into a repository, and returns its directory "unit".
func project(t *testing.T, files map[string]string) string {
	t.Helper()
	top := t.TempDir()
	files[".git/HEAD"] = ""
	for name, text := range files {
		path := filepath.Join(top, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(top, "unit")
}

func decoded(t *testing.T, document string) *rendered {
	t.Helper()
	var config rendered
	if err := decodeLast([]byte("printed by run_cmd\n{\"not\": 1}\n"+document), &config); err != nil {
		t.Fatal(err)
	}
	return &config
}

func TestBlockOrder(t *testing.T) {
	blocks := func(names ...string) string {
		return `extra_arguments "` + strings.Join(names, "\" {}\nextra_arguments \"") + `" {}`
	}
	for _, test := range []struct {
		name    string
		files   map[string]string
		want    string
		certain bool
	}{
		{"as written", map[string]string{"unit/terragrunt.hcl": blocks("c", "a", "b")}, "cab", true},
		{
			"included first", map[string]string{"unit/terragrunt.hcl": blocks("a"), "root.hcl": blocks("c", "b")},
			"cba", true,
		},
		{"one from a file that was not found", map[string]string{"unit/terragrunt.hcl": blocks("b", "a")}, "cba", true},
		{"two from files that were not found", map[string]string{"unit/terragrunt.hcl": blocks("a")}, "bca", false},
		{
			"from two included files",
			map[string]string{"unit/terragrunt.hcl": blocks("a"), "one.hcl": blocks("b"), "two.hcl": blocks("c")},
			"bca", false,
		},
		{
			"overridden", map[string]string{"unit/terragrunt.hcl": blocks("a"), "root.hcl": blocks("a", "b", "c")},
			"bca", false,
		},
	} {
		sorted, certain := inOrder([]string{"a", "b", "c"}, project(t, test.files))
		if got := strings.Join(sorted, ""); got != test.want || certain != test.certain {
			t.Errorf("%s: got %s, %t; want %s, %t", test.name, got, certain, test.want, test.certain)
		}
	}
}

func TestAdoptKeepsArgumentsWholeAndInOrder(t *testing.T) {
	dir := project(t, map[string]string{"unit/terragrunt.hcl": "", "unit/there.tfvars": ""})
	u := &Unit{Dir: dir, Terraform: runner.Options{Env: terraform.Env{"TF_CLI_ARGS=-var=mine=1", "REGION=mine"}}}
	doubt := u.addExtraArguments(decoded(t, `{"terraform": {"extra_arguments": {
		"vars": {"commands": ["plan"], "arguments": ["-var", "a=it's $x \"y\"\nz; \\"], "required_var_files": ["/r.tfvars"],
			"optional_var_files": ["there.tfvars", "absent.tfvars"], "env_vars": {"REGION": "theirs"}},
		"other": {"commands": ["apply"], "arguments": ["-var=b=1"]}}}}`), "plan", []string{"-var=typed=1"})

	got, err := shellwords.Parse(u.Terraform.Env.Get("TF_CLI_ARGS"))
	want := []string{
		"-var=mine=1", "-var", "a=it's $x \"y\"\nz; \\", "-var-file=/r.tfvars", "-var-file=there.tfvars",
		"-var=typed=1",
	}
	if !slices.Equal(got, want) || err != nil || doubt != nil || u.Terraform.Env.Get("REGION") != "theirs" {
		t.Errorf("got %q (%v, %v) in %q, want %q", got, err, doubt, u.Terraform.Env, want)
	}
}

func TestOnlyBlocksThatSetVariablesNeedAnOrder(t *testing.T) {
	for second, doubted := range map[string]bool{"-lock-timeout=5m": false, "-var=a=2": true} {
		config := decoded(t, `{"terraform": {"extra_arguments": {"a": {"commands": ["plan"], "arguments": ["-var=a=1"]},
			"b": {"commands": ["plan"], "arguments": ["`+second+`"]}}}}`)
		if _, _, doubt := config.extras("plan", project(t, map[string]string{})); (doubt != nil) != doubted {
			t.Errorf("with %s: got %v", second, doubt)
		}
	}
}

func TestSilentMocks(t *testing.T) {
	for _, test := range []struct {
		setting, input string
		doubted        bool
	}{
		{`"skip": true`, "vpc-mock", true},
		{`"mock_outputs_merge_strategy_with_state": "shallow"`, "vpc-mock", true},
		{`"mock_outputs_merge_with_state": true`, "vpc-real", false},
		{`"mock_outputs_merge_strategy_with_state": "no_merge"`, "vpc-mock", false},
	} {
		config := decoded(t,
			`{"inputs": {"vpc": "`+test.input+`"}, "dependency": {"net": {"mock_outputs": {"name": "", "ids": ["vpc-mock"]}, `+test.setting+`}}}`)
		if doubt := config.mockDoubt(); (doubt != nil) != test.doubted {
			t.Errorf("%s with %s: got %v", test.setting, test.input, doubt)
		}
	}
}

func TestInputsThatDependOnTheCommand(t *testing.T) {
	for call, doubted := range map[string]bool{
		"get_terraform_command()": true, "get_terraform_commands_that_need_vars()": false,
	} {
		if doubt := commandDoubt(project(t, map[string]string{"root.hcl": "x = " + call})); (doubt != nil) != doubted {
			t.Errorf("with %s: got %v", call, doubt)
		}
	}
}

func TestCaller(t *testing.T) {
	c := caller(strings.Fields("terragrunt run --all --working-dir var -- plan -var a=1 -var-file=x -out plan -destroy --target b.c"))
	if got, want := strings.Join(c.planArgs(), " "), "-var a=1 -var-file=x -destroy --target b.c"; got != want ||
		c.doubt() != nil {
		t.Errorf("got %q and %v, want %q", got, c.doubt(), want)
	}
	if (caller{"terragrunt", "plan", "--feature=x=1"}).doubt() == nil {
		t.Error("a feature flag changes the unit, unseen by the hook")
	}
}

func TestACopyOfAnUnknownUnitIsInDoubt(t *testing.T) {
	dir := project(t, map[string]string{"unit/.terragrunt-module-manifest": "", "unit/terragrunt.hcl": ""})
	unit, err := Resolve(t.Context(), runner.Options{Dir: dir, Env: terraform.Env{"TG_CTX_COMMAND=plan"}})
	if err != nil || unit.Doubt == nil || !Governs(dir) || Governs(filepath.Dir(dir)) {
		t.Errorf("got %+v, %v", unit, err)
	}
}

func TestComplaintQuotesNoValue(t *testing.T) {
	log := `{"level":"warn","msg":"deprecated"}
{"level":"error","msg":"\u001b[31mError: Invalid value\u001b[0m\n  on terragrunt.hcl line 2:\n   2: password = \"hunter2\"\nwith local.key as \"hunter2\"."}
{"level":"error","msg":"Error: Invalid value"}
not JSON
`
	if got, want := loggedErrors(log), "Error: Invalid value\n  on terragrunt.hcl line 2:\n  not JSON"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyAUnitThatIsCopiedWholeHasAnOrigin(t *testing.T) {
	for _, test := range []struct {
		source, excluded, env string
		want                  bool
	}{
		{want: true},
		{source: "./", excluded: "docs/**", want: true},
		{source: "../modules//app"},
		{excluded: "**/moved.tf"},
		{env: "TG_SOURCE=../other"},
	} {
		dir := project(t, map[string]string{"unit/terragrunt.hcl": ""})
		u := Unit{Dir: dir, Terraform: runner.Options{Dir: t.TempDir(), Env: terraform.Env{test.env}}}
		var config rendered
		config.Terraform.Source, config.Terraform.Excluded = test.source, []string{test.excluded}
		doubt := u.addExtraArguments(&config, "plan", nil)
		if doubt != nil || (u.Terraform.TerragruntUnit == dir) != test.want {
			t.Errorf("%+v: got the unit %q, and %v", test, u.Terraform.TerragruntUnit, doubt)
		}
	}
}
