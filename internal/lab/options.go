package lab

import (
	"io/fs"
	"os"
	"path"
	"strings"

	"tfrepair/internal/lab/tools"
)

// Option configures a new stack: its [Files] or [Case], its [Engine], its [Env], and the servers that it uses. Later
// options win.
type Option interface{ apply(*Stack) }

type optionFunc func(*Stack)

func (f optionFunc) apply(s *Stack) { f(s) }

// Files holds the text of files by their paths, relative to the root module.
type Files map[string]string

func (f Files) apply(s *Stack) {
	s.t.Helper()
	for name, text := range f {
		s.Write(name, text)
	}
}

// Main is a root module of one file.
func Main(hcl string) Files { return Files{"main.tf": hcl} }

// Case copies stacks from testdata/cases, by names such as "vault/mount-moved". If there are several, each main.tf is
// renamed after its case.
func Case(names ...string) Option {
	return optionFunc(func(s *Stack) {
		s.t.Helper()
		for _, name := range names {
			dir := os.DirFS(Checkout(s.t, "testdata", "cases", name))
			check(s.t, fs.WalkDir(dir, ".", func(file string, entry fs.DirEntry, err error) error {
				if err != nil || entry.IsDir() || file == "README.md" {
					return err
				}
				text, err := fs.ReadFile(dir, file)
				if file == "main.tf" && len(names) > 1 {
					file = path.Base(name) + ".tf"
				}
				s.Write(file, string(text))
				return err
			}))
		}
	})
}

func backend(kind string, settings ...string) Files {
	return Files{
		"backend.tf": "terraform {\n  backend \"" + kind + "\" {\n    " +
			strings.Join(settings, "\n    ") + "\n  }\n}\n",
	}
}

// Env holds environment variables.
type Env map[string]string

func (e Env) apply(s *Stack) {
	for name, value := range e {
		s.Setenv(name, value)
	}
}

// Engine is a release of Terraform or OpenTofu, and the providers it is given.
type Engine struct {
	Tool      tools.Tool
	Providers []tools.Provider
}

// The engines. A stack has Current unless it is given another.
var (
	Current  = Engine{tools.Terraform, tools.CurrentProviders}
	Old      = Engine{tools.Terraform15, tools.OldProviders}
	OpenTofu = Engine{tools.OpenTofu, tools.CurrentProviders}
	// NoImportBlocks is a release from before import blocks existed.
	NoImportBlocks = Engine{tools.Terraform13, tools.CurrentProviders}
)

func (e Engine) apply(s *Stack) { s.Engine = e }

// String returns a name that is usable for a subtest.
func (e Engine) String() string { return e.Tool.Package + "-" + e.Tool.Version }

func (e Engine) registry() string {
	if e.Tool.Package == tools.OpenTofu.Package {
		return tools.OpenTofuRegistry
	}
	return tools.TerraformRegistry
}

var (
	// NoInit leaves the stack uninitialised, like a fresh checkout.
	NoInit Option = optionFunc(func(s *Stack) { s.noInit = true })

	// ReleasedProviders runs the AWS provider without quickschema in front of it. The provider then has every resource
	// type, and is many times slower. LAB_RELEASED_PROVIDERS=1 sets this option for every stack.
	ReleasedProviders Option = optionFunc(func(s *Stack) { s.released = true })
)
