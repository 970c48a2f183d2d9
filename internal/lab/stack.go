package lab

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tfrepair/internal/lab/tools"
)

// Stack is a root module in a temporary directory, with a separate environment in which to run Terraform and tfrepair.
type Stack struct {
	Dir    string // the root module
	Home   string // $HOME, which contains the XDG directories
	Tmp    string // $TMPDIR
	Bin    string // first on $PATH; contains the engine under its usual name
	Engine Engine

	// Elsewhere receives the requests for every server that the stack was not given. It refuses them all.
	Elsewhere *Proxy

	t        T
	env      Env
	mirror   tools.Mirror
	noInit   bool
	released bool
}

// NewStack makes a root module and initialises it.
func NewStack(t T, options ...Option) *Stack {
	t.Helper()
	skipIfShort(t)
	top := tempDir(t)
	s := &Stack{
		Dir: filepath.Join(top, "stack"), Home: filepath.Join(top, "home"), Tmp: filepath.Join(top, "tmp"),
		Engine: Current, t: t, released: os.Getenv("LAB_RELEASED_PROVIDERS") != "",
		Elsewhere: deadEnd(t),
	}
	s.env = s.baseEnv()
	s.setUp(options)
	return s
}

// Root creates another root module in a directory below this one. The new root starts with this stack's engine, home
// and environment. A stack that has no files serves as the top directory of a repository.
func (s *Stack) Root(dir string, options ...Option) *Stack {
	s.t.Helper()
	root := s.With()
	root.Dir, root.noInit = s.Path(dir), false
	root.setUp(options)
	return root
}

// With returns a view of the same stack that has these variables set, or unset
// where the value is empty.
func (s *Stack) With(env ...Env) *Stack {
	view := *s
	view.env = maps.Clone(s.env)
	for _, e := range env {
		e.apply(&view)
	}
	return &view
}

// For returns a view of the same stack that reports to a subtest.
func (s *Stack) For(t T) *Stack {
	view := s.With()
	view.t = t
	return view
}

func (s *Stack) setUp(options []Option) {
	s.t.Helper()
	s.Bin = tempDir(s.t)
	for _, dir := range []string{s.Dir, s.Home, s.Tmp} {
		check(s.t, os.MkdirAll(dir, 0o755))
	}
	s.Setenv("PATH", s.Bin+string(filepath.ListSeparator)+systemPath)
	for _, option := range options {
		option.apply(s)
	}
	var err error
	if s.released {
		s.mirror, err = cache(s.t).Mirror(s.t.Context())
	} else {
		s.mirror, err = cache(s.t).QuickMirror(s.t.Context(), Checkout(s.t, "internal", "lab", "cmd", "quickschema"))
	}
	require(s.t, err)
	if slices.Contains(s.Engine.Providers, tools.Kubernetes) {
		s.mirror = s.mirrorWithKubernetes()
	}
	s.Setenv("TF_CLI_CONFIG_FILE", s.mirror.Config())
	s.Intercept("")
	if !s.noInit {
		s.Init()
	}
}

// Path resolves a name against the root module.
func (s *Stack) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.Dir, name)
}

// Write writes a file, and makes its directory.
func (s *Stack) Write(name, text string) {
	s.t.Helper()
	check(s.t, os.MkdirAll(filepath.Dir(s.Path(name)), 0o755))
	check(s.t, os.WriteFile(s.Path(name), []byte(text), 0o644))
}

// Read returns a file's text.
func (s *Stack) Read(name string) string {
	s.t.Helper()
	text, err := os.ReadFile(s.Path(name))
	check(s.t, err)
	return string(text)
}

// Replace edits a file, which must contain the old text.
func (s *Stack) Replace(name, old, replacement string) {
	s.t.Helper()
	text := s.Read(name)
	if !strings.Contains(text, old) {
		s.t.Fatalf("%s does not contain %q:\n%s", name, old, text)
	}
	s.Write(name, strings.ReplaceAll(text, old, replacement))
}

// Remove deletes a file or a directory, which must exist.
func (s *Stack) Remove(name string) {
	s.t.Helper()
	if !s.Exists(name) {
		s.t.Fatalf("there is no %s to remove", name)
	}
	check(s.t, os.RemoveAll(s.Path(name)))
}

// Exists reports whether there is a file, a directory or a link of that name.
func (s *Stack) Exists(name string) bool {
	_, err := os.Lstat(s.Path(name))
	return err == nil
}
