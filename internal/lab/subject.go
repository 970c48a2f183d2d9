package lab

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// A subject is a root that a run of tfrepair works on, as its user would plan it.
type subject struct {
	stack    *Stack // in its directory and workspace
	planArgs []string
}

// subjects returns the roots that tfrepair's arguments select, as the manual describes them. A dry run has no subjects.
func (s *Stack) subjects(args []string) []subject {
	s.t.Helper()
	flags := s.parseFlags(args)
	if flags.isSet("dry-run") {
		return nil
	}
	top := subject{stack: s.With()}
	top.stack.Dir = s.Path(flags.last("chdir"))
	if workspace := flags.last("workspace"); workspace != "" {
		top.stack.Setenv("TF_WORKSPACE", workspace)
	}
	for _, flag := range flags {
		if slices.Contains([]string{"var", "var-file", "target"}, flag.name) {
			top.planArgs = append(top.planArgs, "-"+flag.name+"="+flag.value)
		}
	}
	subjects := []subject{top}
	if flags.isSet("recursive") {
		subjects = top.rootsBelow()
	}
	return slices.DeleteFunc(subjects, func(root subject) bool { return !s.Exists(root.stack.Dir) })
}

// rootsBelow lists the root blocks, and the other directories that the lab has initialised.
func (s subject) rootsBelow() []subject {
	var roots []subject
	add := func(dir, workspace string, planArgs ...string) {
		root := subject{s.stack.With(), slices.Concat(planArgs, s.planArgs)}
		root.stack.Dir = s.stack.Path(dir)
		root.stack.Setenv("TF_WORKSPACE", cmp.Or(workspace, s.stack.Getenv("TF_WORKSPACE")))
		roots = append(roots, root)
	}
	described := map[string]bool{}
	for _, block := range s.stack.rootBlocks() {
		described[filepath.Clean(block.Dir)] = true
		var planArgs []string
		for _, file := range block.VarFiles {
			planArgs = append(planArgs, "-var-file="+s.stack.Path(file))
		}
		add(block.Dir, block.Workspace, planArgs...)
	}
	_ = fs.WalkDir(os.DirFS(s.stack.Dir), ".", func(dir string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir(): // tfrepair reports a directory that it cannot read
		case dir != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !described[dir] && s.stack.Exists(filepath.Join(dir, ".terraform.lock.hcl")):
			add(dir, "")
		}
		return nil
	})
	return roots
}

type rootBlock struct {
	Name      string   `hcl:"name,label"`
	Dir       string   `hcl:"dir,optional"`
	Workspace string   `hcl:"workspace,optional"`
	VarFiles  []string `hcl:"var_files,optional"`
	Rest      hcl.Body `hcl:",remain"`
}

// rootBlocks returns no blocks if the file is invalid. tfrepair also stops at such a file.
func (s *Stack) rootBlocks() []rootBlock {
	const name = ".tfrepair.hcl"
	if !s.Exists(name) {
		return nil
	}
	var config struct {
		Roots []rootBlock `hcl:"root,block"`
		Rest  hcl.Body    `hcl:",remain"`
	}
	file, problems := hclsyntax.ParseConfig([]byte(s.Read(name)), name, hcl.InitialPos)
	if problems.HasErrors() || gohcl.DecodeBody(file.Body, nil, &config).HasErrors() {
		return nil
	}
	return config.Roots
}
