// Package roots finds the root modules below a directory, from their files alone.
package roots

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tfrepair/internal/config"
	"tfrepair/internal/lists"
	"tfrepair/internal/refusal"
	"tfrepair/internal/terraform/eval"
)

// ErrNoDirectory means that there is no directory to look in.
const ErrNoDirectory refusal.Reason = "it is not a directory"

// A Root is one root module in one environment.
type Root struct {
	// Name is the name of the root block that describes the root, or "".
	Name string
	// Dir starts with the directory that was searched.
	Dir       string
	Workspace string
	// VarFiles, and the files among BackendConfig, are relative to Dir.
	VarFiles, BackendConfig []string
	// DataDir is a TF_DATA_DIR outside the project, for a root block with backend
	// settings: the directory's own .terraform can be connected to only one
	// backend, and tfrepair must not change which backend that is.
	DataDir    string
	Terragrunt bool
}

// Label names the root for people. It is unique among the roots of one Find.
func (r Root) Label() string { return cmp.Or(r.Name, filepath.ToSlash(r.Dir)) }

// Inputs returns the root's variable files, as a run takes them.
func (r Root) Inputs() []eval.Input {
	return lists.Map(r.VarFiles, func(file string) eval.Input { return eval.Input{File: file} })
}

// Args returns the flags that select the root in a fresh checkout.
func (r Root) Args() []string {
	args := []string{"--chdir=" + filepath.ToSlash(r.Dir)}
	if r.Workspace != "" {
		args = append(args, "--workspace="+r.Workspace)
	}
	for _, file := range r.VarFiles {
		args = append(args, "--var-file="+file)
	}
	for _, setting := range r.BackendConfig {
		args = append(args, "--backend-config="+setting)
	}
	return args
}

// Find lists the roots in and below a directory, sorted by directory and name. A
// directory that root blocks describe is listed once for each of them. Ignore
// rules in the configuration files may name ruleIDs.
func Find(dir string, ruleIDs []string) ([]Root, error) { return find(dir, anyDepth, ruleIDs) }

// ErrNoSuchRoot means that no root block has the given name.
const ErrNoSuchRoot refusal.Reason = "there is no such root block"

// Named returns the root of a root block. It looks in the .tfrepair.hcl that applies to a directory, and then
// in the files below that directory.
func Named(dir, name string, ruleIDs []string) (Root, error) {
	file, err := config.Load(dir, ruleIDs)
	if err != nil {
		return Root{}, err
	}
	top, err := filepath.Abs(dir)
	if err != nil {
		return Root{}, err
	}
	var names []string
	for _, block := range file.Roots {
		if rel, err := filepath.Rel(top, block.Dir); block.Name == name && err == nil {
			return fromBlock(block, filepath.Join(dir, rel))
		}
		names = append(names, block.Name)
	}
	below, err := Find(dir, ruleIDs)
	if err != nil {
		return Root{}, err
	}
	for _, root := range below {
		if root.Name == name {
			return root, nil
		}
		if root.Name != "" && !slices.Contains(names, root.Name) {
			names = append(names, root.Name)
		}
	}
	if len(names) == 0 {
		return Root{}, ErrNoSuchRoot.Errorf("there is no root %q, since no %s that applies here has a "+
			"root block", name, config.Name)
	}
	return Root{}, ErrNoSuchRoot.Errorf("there is no root %q; the root blocks are: %s", name, strings.Join(names, ", "))
}

const anyDepth = math.MaxInt

func find(dir string, depth int, ruleIDs []string) ([]Root, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, ErrNoDirectory.Errorf("%s is not a directory", dir)
	}
	top, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	tree, err := walk(top, depth)
	if err != nil {
		return nil, err
	}
	blocks, err := rootBlocks(top, tree.configured, ruleIDs)
	if err != nil {
		return nil, err
	}
	var found []Root
	described := map[string]bool{}
	for _, block := range blocks {
		if rel, ok := within(top, block.Dir); ok {
			root, err := fromBlock(block, filepath.Join(dir, rel))
			if err != nil {
				return nil, err
			}
			root.Terragrunt = tree.isUnit(block.Dir)
			found, described[block.Dir] = append(found, root), true
		}
	}
	for path := range tree.dirs {
		if rel, _ := within(top, path); !described[path] && tree.isRoot(path, rel) {
			found = append(found, Root{Dir: filepath.Join(dir, rel), Terragrunt: tree.isUnit(path)})
		}
	}
	slices.SortFunc(found, func(a, b Root) int {
		return cmp.Or(cmp.Compare(a.Dir, b.Dir), cmp.Compare(a.Name, b.Name))
	})
	qualifyNames(found)
	return found, nil
}

// rootBlocks reads the .tfrepair.hcl that applies to the top directory, and the files below it. An error in a
// file below is not returned: the roots that use that file report it.
func rootBlocks(top string, configured, ruleIDs []string) ([]config.Root, error) {
	file, err := config.Load(top, ruleIDs)
	if err != nil {
		return nil, err
	}
	blocks := file.Roots
	for _, dir := range configured {
		if file, err := config.Load(dir, ruleIDs); err == nil && dir != top {
			blocks = append(blocks, file.Roots...)
		}
	}
	return blocks, nil
}

func fromBlock(block config.Root, dir string) (Root, error) {
	root := Root{Name: block.Name, Dir: dir, Workspace: block.Workspace}
	relative := func(path string) string {
		if rel, err := filepath.Rel(block.Dir, path); err == nil {
			path = rel
		}
		return filepath.ToSlash(path)
	}
	for _, file := range block.VarFiles {
		root.VarFiles = append(root.VarFiles, relative(file))
	}
	for _, setting := range block.BackendConfig {
		if !strings.Contains(setting, "=") {
			setting = relative(setting)
		}
		root.BackendConfig = append(root.BackendConfig, setting)
	}
	if len(root.BackendConfig) == 0 {
		return root, nil
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return root, errors.Join(fmt.Errorf("root %q needs a separate data directory", block.Name), err)
	}
	root.DataDir = filepath.Join(cache, "tfrepair", "roots", dataDirName(block))
	return root, nil
}

// dataDirName changes with the backend's settings, including the settings in files, so that a root is never
// scanned against its previous backend.
func dataDirName(block config.Root) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %q", block.Dir, block.Name)
	for _, setting := range block.BackendConfig {
		var content []byte
		if !strings.Contains(setting, "=") {
			content, _ = os.ReadFile(setting) // init reports a file that is missing
		}
		fmt.Fprintf(hash, " %q %q", setting, content)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:12])
}

// qualifyNames adds the directory to a name that root blocks in different files share.
func qualifyNames(found []Root) {
	uses := map[string]int{}
	for _, root := range found {
		uses[root.Label()]++
	}
	for i, root := range found {
		if root.Name != "" && uses[root.Name] > 1 {
			found[i].Name = filepath.ToSlash(root.Dir) + ":" + root.Name
		}
	}
}

func within(top, path string) (rel string, ok bool) {
	rel, err := filepath.Rel(top, path)
	return rel, err == nil && filepath.IsLocal(rel)
}
