package runner_test

import (
	"os"
	"strings"
	"testing"

	"tfrepair/internal/lab"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/runner"
)

const oldModule = `resource "terraform_data" "x" { input = "old" }`

func calling(sources ...string) string {
	var text strings.Builder
	for i, source := range sources {
		text.WriteString(`module "m` + string(rune('0'+i)) + `" { source = "` + source + "\" }\n")
	}
	return text.String()
}

// Each layout has its root in TOP/root, and every resource in it comes from the
// one file that is edited.
func TestASpeculativePlanSeesAnEditInEveryLayout(t *testing.T) {
	t.Parallel()
	for _, tt := range []struct {
		name, main   string
		files, links map[string]string
		dataDir      string
		through      string // the name by which the root is opened
		instances    int
	}{
		{name: "module outside the root", main: calling("../mod"), instances: 1},
		{name: "root behind a link", main: calling("../mod"), links: map[string]string{"a/b": "../root"},
			through: "a/b", instances: 1},
		{name: "module behind a link", main: calling("./link", "../mod"),
			links: map[string]string{"root/link": "../mod"}, instances: 2},
		{name: "module behind an absolute link", main: calling("./link"),
			links: map[string]string{"root/link": "TOP/mod"}, instances: 1},
		{name: "caller behind a link", main: calling("./link"),
			files: map[string]string{"up/main.tf": calling("../mod")},
			links: map[string]string{"root/link": "../up"}, instances: 1},
		{name: "linked files", main: calling("../mod", "./twin"), instances: 3,
			links: map[string]string{"root/x.tf": "../mod/main.tf", "root/twin/main.tf": "TOP/mod/main.tf"}},
		{name: "module by absolute path", main: calling("TOP/mod", "../mod"), instances: 2},
		{name: "installed module in an absolute data directory", main: calling("TOP/mod"),
			dataDir: "TOP/data", instances: 1},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			top := lab.NewStack(t, lab.Files{"mod/main.tf": oldModule}, lab.Files(tt.files))
			placed := strings.NewReplacer("TOP", top.Dir).Replace
			for link, target := range tt.links {
				top.Write(link, "")
				top.Remove(link)
				if err := os.Symlink(placed(target), top.Path(link)); err != nil {
					t.Fatal(err)
				}
			}
			stack := top.Root("root", lab.Main(placed(tt.main)), lab.Env{"TF_DATA_DIR": placed(tt.dataDir)})
			if tt.through != "" {
				stack.Dir = top.Path(tt.through)
			}
			s := scan(t, stack, runner.Options{}, runner.ScanOptions{NoPlan: true})
			addr := addrs.Address{Module: "module.m0", Type: "terraform_data", Name: "x"}
			if s.Config.Resource(addr) == nil {
				addr.Module = "module.m0.module.m0"
			}
			var request terraform.PlanRequest
			request.Overlay.Append(s.Config.Location(addr).File, strings.Replace(oldModule, "old", "new", 1))
			plan, err := s.Speculate(t.Context(), request)
			if err != nil || len(plan.Changes) != tt.instances {
				t.Fatalf("the plan is %+v, %v", plan, err)
			}
			for _, change := range plan.Changes {
				if got := change.After().Get("input").Text(); got != "new" {
					t.Errorf("%s is planned with %q", change.Address, got)
				}
			}
			if top.Read("mod/main.tf") != oldModule {
				t.Error("the real file was changed")
			}
			// A repair applies such a plan from the real root, once the mirror is gone.
			if err := runner.NewWriter(s.Planner).Apply(t.Context(), plan, nil); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestASpeculativePlanSeesAnEditOfAVariableFile(t *testing.T) {
	t.Parallel()
	stack := lab.NewStack(t, lab.Files{
		"main.tf":         "variable \"v\" {}\nresource \"terraform_data\" \"x\" { input = var.v }",
		"env/prod.tfvars": `v = "old"`,
	})
	s := scan(t, stack, runner.Options{Inputs: []eval.Input{{File: "env/prod.tfvars"}}},
		runner.ScanOptions{NoPlan: true})
	var request terraform.PlanRequest
	request.Overlay.Append("env/prod.tfvars", `v = "new"`)
	if plan, err := s.Speculate(t.Context(), request); err != nil || plan.Variables["v"].Text() != "new" {
		t.Errorf("the plan is %+v, %v", plan, err)
	}
}
