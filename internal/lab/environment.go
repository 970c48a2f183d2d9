package lab

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// systemPath leaves out the directories in which people install Terraform.
const systemPath = "/usr/bin:/bin"

// engineTuning saves about a third of the CPU time of the engine and its providers, which are short-lived and share the
// machine with other tests. tfrepair runs without these settings.
var engineTuning = []string{"GOGC=400", "GOMAXPROCS=1"}

// baseEnv inherits no variable, and sets every endpoint so that no client tries a default address.
func (s *Stack) baseEnv() Env {
	return Env{
		"HOME":            s.Home,
		"TMPDIR":          s.Tmp,
		"XDG_CACHE_HOME":  filepath.Join(s.Home, ".cache"),
		"XDG_CONFIG_HOME": filepath.Join(s.Home, ".config"),
		"XDG_STATE_HOME":  filepath.Join(s.Home, ".local", "state"),
		"LANG":            "C.UTF-8",

		"CHECKPOINT_DISABLE":        "1",
		"AWS_EC2_METADATA_DISABLED": "true",
		"AWS_ENDPOINT_URL":          s.Elsewhere.URL,
		"GCE_METADATA_HOST":         strings.TrimPrefix(s.Elsewhere.URL, "http://"),
		"ARM_MSI_ENDPOINT":          s.Elsewhere.URL,
		"VAULT_ADDR":                s.Elsewhere.URL,
		"HTTP_PROXY":                s.Elsewhere.URL,
		"HTTPS_PROXY":               s.Elsewhere.URL,

		// These two only save CPU time: they skip a key pair at each provider start, and logs that Terraform discards.
		"TF_DISABLE_PLUGIN_TLS": "1",
		"TF_LOG_SDK":            "off",
	}
}

// Setenv sets a variable for later commands, or unsets it if the value is empty.
func (s *Stack) Setenv(name, value string) {
	if value == "" {
		delete(s.env, name)
		return
	}
	s.env[name] = value
}

// Getenv returns a variable's value.
func (s *Stack) Getenv(name string) string { return s.env[name] }

// Environ lists the environment as [os.Environ] does.
func (s *Stack) Environ() []string {
	var list []string
	for _, name := range slices.Sorted(maps.Keys(s.env)) {
		list = append(list, name+"="+s.env[name])
	}
	return list
}
