package runner

import (
	"os"
	"path/filepath"
	"testing"

	"tfrepair/internal/terraform"
)

func TestOnlyASmallPlanMayUseMoreMemory(t *testing.T) {
	for name, tt := range map[string]struct {
		state, provider int64
		env             terraform.Env
		want            bool
	}{
		"both small":           {state: 1, provider: 1, want: true},
		"a large state":        {state: smallState + 1, provider: 1},
		"a large provider":     {state: 1, provider: smallProviders + 1},
		"a state not yet read": {provider: 1},
		"providers elsewhere":  {state: 1},
		"the user's own GOGC":  {state: 1, provider: 1, env: terraform.Env{"GOGC=50"}},
	} {
		dir := t.TempDir()
		r := &Root{Options: Options{Dir: dir, Workspace: "default", Env: tt.env}, dataDir: dir}
		r.pulledSize.Store(tt.state)
		file := filepath.Join(dir, "providers", "host", "owner", "type", "1.0.0", "linux_amd64", "provider")
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, nil, 0o600); err != nil {
			t.Fatal(err)
		}
		if err := os.Truncate(file, tt.provider); err != nil {
			t.Fatal(err)
		}
		if got := r.planGCEnv(); (got != nil) != tt.want {
			t.Errorf("%s: the plan gets %q", name, got)
		}
	}
}
