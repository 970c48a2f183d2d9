package terraform_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
)

func remoteRoot(t *testing.T, files map[string]string, remote terraform.Remote, env ...string) *terraform.Snapshot {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	s, err := terraform.Load(terraform.Root{Dir: dir, DataDir: filepath.Join(dir, ".terraform"), Env: env}, nil)
	if err != nil {
		t.Fatal(err)
	}
	s.Backend.Type = "cloud"
	return s.WithRemote(&remote)
}

func TestTheWorkspacesVariablesRankBetweenTheFilesAndWhatIsSent(t *testing.T) {
	theirs := eval.Assignment{Value: attr.String("workspace"), Outside: "by the workspace"}
	s := remoteRoot(t, map[string]string{
		"main.tf":          "variable \"a\" {}\nvariable \"b\" {}\nvariable \"c\" {}\n",
		"terraform.tfvars": "b = \"file\"\nc = \"file\"\n",
	}, terraform.Remote{Variables: eval.Variables{"a": theirs, "b": theirs}}, "TF_VAR_a=sent")
	for name, want := range map[string]string{"a": "sent", "b": "workspace", "c": "file"} {
		if got := s.Variable(name).Text(); got != want {
			t.Errorf("var.%s is %q, want %q", name, got, want)
		}
	}
}

func TestOnlyALoginThatIsWhollyKnownIsUsed(t *testing.T) {
	local := []string{"VAULT_ADDR=here", "VAULT_TOKEN=mine", "AWS_ACCESS_KEY_ID=mine", "AWS_SECRET_ACCESS_KEY=mine"}
	hidden := eval.Variables{"secret": {Value: attr.Unknown().AsSensitive(), Outside: "by the workspace"}}
	for _, c := range []struct {
		provider, settings string
		env                terraform.Env
		usable             bool
	}{
		{"vault", "", nil, false},
		{"vault", "", terraform.Env{"VAULT_ADDR=there", "VAULT_TOKEN=plain"}, true},
		{"vault", `address = "there"`, terraform.Env{"VAULT_TOKEN="}, false},
		{"vault", "address = \"there\"\ntoken = \"plain\"", terraform.Env{"AWS_SECRET_ACCESS_KEY="}, true},
		{"vault", "address = \"there\"\ntoken = var.secret", nil, false},
		{"aws", `region = "us-east-1"`, terraform.Env{"TFC_AWS_PROVIDER_AUTH=true"}, false},
		{"aws", "", terraform.Env{"AWS_ACCESS_KEY_ID=a", "AWS_SECRET_ACCESS_KEY=b", "AWS_SESSION_TOKEN="}, false},
		{"kubernetes", `config_path = "~/.kube/config"`, terraform.Env{"KUBE_HOST=there", "KUBE_TOKEN=plain"}, false},
		{"helm", `kubernetes = { host = "there", token = "plain" }`, nil, true},
		{"helm", "kubernetes {\nhost = \"there\"\ntoken = \"plain\"\n}", nil, true},
	} {
		s := remoteRoot(t, map[string]string{
			"main.tf": "variable \"secret\" { default = \"outranked\" }\nprovider \"" + c.provider + "\" {\n" + c.settings + "\n}\n",
		}, terraform.Remote{Env: c.env, Variables: hidden}, local...)
		err := s.LoginElsewhere(addrs.ProviderConfig{Type: c.provider})
		if errors.Is(err, terraform.ErrLoginElsewhere) == c.usable {
			t.Errorf("%+v gives %v", c, err)
		}
	}
}
