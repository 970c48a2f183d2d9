package runner

import (
	"slices"
	"testing"

	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/eval"
)

func TestCLIArgsAreAdopted(t *testing.T) {
	r := &Root{Options: Options{
		Inputs: []eval.Input{{Assignment: "own=1"}}, Parallelism: 3,
		Env: terraform.Env{`TF_CLI_ARGS=-no-color -var "a=b c"`,
			"TF_CLI_ARGS_plan=-var-file=x.tfvars -parallelism=9 -lock-timeout 5s -refresh=false -replace=a.b",
			"TF_CLI_ARGS_init=-upgrade -migrate-state -backend-config=b.hcl"},
	}}
	if err := r.readCLIArgs(); err != nil {
		t.Fatal(err)
	}
	want := []eval.Input{{File: "x.tfvars"}, {Assignment: "a=b c"}, {Assignment: "own=1"}}
	if !slices.Equal(r.Inputs, want) || r.Parallelism != 3 || r.LockTimeout.Seconds() != 5 ||
		!slices.Equal(r.planFlags, []string{"-replace=a.b"}) {
		t.Errorf("got %+v with %v", r.Options, r.planFlags)
	}
	if len(r.initFlags) != 0 || !slices.Equal(r.BackendConfig, []string{"b.hcl"}) {
		t.Errorf("init gets %v and %v", r.initFlags, r.BackendConfig)
	}
	for _, args := range []string{"-state=other.tfstate", `-var "a=b`} {
		if err := (&Root{Options: Options{Env: terraform.Env{"TF_CLI_ARGS_plan=" + args}}}).readCLIArgs(); err == nil {
			t.Errorf("%s was accepted", args)
		}
	}
}
