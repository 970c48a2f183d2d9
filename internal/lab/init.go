package lab

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"tfrepair/internal/lab/tools"
)

var (
	configFile   = regexp.MustCompile(`^[^.].*\.(tf|tofu)(\.json)?$`)
	backendBlock = regexp.MustCompile(`\bbackend\s+"|"backend"\s*:\s*\{|\bcloud\s+\{`)
	moduleBlock  = regexp.MustCompile(`\bmodule\s+"|"module"\s*:`)
)

// Init prepares the stack as `terraform init` would, with every provider of its engine. It runs the real command only
// for a backend or when it is given arguments. Call Init again after adding a module or a backend.
func (s *Stack) Init(args ...string) {
	s.t.Helper()
	config := s.config()
	if config == "" {
		return
	}
	s.linkProviders()
	switch {
	case len(args) > 0 || backendBlock.MatchString(config):
		s.Terraform(append([]string{"init", "-input=false", "-no-color"}, args...)...).WantExit(0)
		s.linkProviders()
	case moduleBlock.MatchString(config):
		s.Terraform("get", "-no-color").WantExit(0)
	}
}

// config is the text of the root module.
func (s *Stack) config() string {
	s.t.Helper()
	entries, err := os.ReadDir(s.Dir)
	check(s.t, err)
	var text strings.Builder
	for _, entry := range entries {
		if configFile.MatchString(entry.Name()) {
			text.WriteString(s.Read(entry.Name()) + "\n")
		}
	}
	return text.String()
}

// linkProviders writes a lock file without checksums. With them, every command
// would begin by hashing each provider.
func (s *Stack) linkProviders() {
	s.t.Helper()
	data := s.Path(cmp.Or(s.Getenv("TF_DATA_DIR"), ".terraform"))
	registry := s.Engine.registry()
	var lock strings.Builder
	for _, p := range s.Engine.Providers {
		source := s.mirror.Package(registry, p)
		check(s.t, tools.Link(source, filepath.Join(data, "providers", tools.PackagePath(registry, p))))
		fmt.Fprintf(&lock, "provider %q {\n  version = %q\n}\n", registry+"/"+p.Source(), p.Version)
	}
	s.Write(".terraform.lock.hcl", lock.String())
}
