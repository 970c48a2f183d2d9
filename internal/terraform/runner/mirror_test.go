package runner

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfstate"
)

// A tree maps paths to file contents. A content of "-> TARGET" makes a link, and TOP means the tree's directory.
type tree map[string]string

func (files tree) plant(t *testing.T) (top string) {
	t.Helper()
	top = resolved(t.TempDir())
	for name, content := range files {
		path, content := filepath.Join(top, name), strings.ReplaceAll(content, "TOP", top)
		err := os.MkdirAll(filepath.Dir(path), 0o700)
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			err = errors.Join(err, os.Symlink(target, path))
		} else {
			err = errors.Join(err, os.WriteFile(path, []byte(content), 0o600))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return top
}

func contents(t *testing.T, top string) tree {
	t.Helper()
	found := tree{}
	err := filepath.WalkDir(top, func(path string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(path)
		found[path] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func manifestOf(dirs ...string) string {
	var manifest tfconfig.Manifest
	for _, dir := range dirs {
		manifest.Modules = append(manifest.Modules, tfconfig.InstalledModule{Key: dir, Dir: dir})
	}
	return string(manifest.JSON())
}

// mirrorOf builds the mirror of the root in TOP/root.
func mirrorOf(t *testing.T, top string, overlay terraform.Overlay) (command, error) {
	t.Helper()
	dir := filepath.Join(top, "root")
	snapshot, err := terraform.Load(terraform.Root{Dir: dir, DataDir: dir + "/.terraform", Workspace: "default"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	before := contents(t, top)
	c, err := buildMirror(snapshot, overlay, t.TempDir())
	if after := contents(t, top); !maps.Equal(before, after) {
		t.Errorf("the real files went from %v to %v", before, after)
	}
	return c, err
}

// seen reads main.tf as the engine would: first in the root, and then in each module. Paths are not cleaned,
// because the kernel must resolve "..".
func seen(c command) string {
	dirs := []string{c.chdir}
	for _, module := range tfconfig.ReadManifest(c.env.Get("TF_DATA_DIR")).Modules {
		if !filepath.IsAbs(module.Dir) {
			module.Dir = c.chdir + "/" + module.Dir
		}
		dirs = append(dirs, module.Dir)
	}
	var texts []string
	for _, dir := range dirs {
		content, _ := os.ReadFile(dir + "/main.tf")
		texts = append(texts, string(content))
	}
	return strings.Join(texts, " ")
}

const manifest = "root/.terraform/modules/modules.json"

func TestAMirrorShowsAnEditUnderEveryName(t *testing.T) {
	for _, tt := range []struct {
		name, edited, want string
		files              tree
	}{
		{"module outside the root", "../mod/main.tf", "root new other", tree{
			"root/main.tf": "root", "mod/main.tf": "old", "other/main.tf": "other",
			manifest: manifestOf("../mod", "../other"),
		}},
		{"root behind a link", "main.tf", "new", tree{"root": "-> deep/real", "deep/real/main.tf": "old"}},
		{"module behind a link", "link/main.tf", "root new new", tree{
			"root/main.tf": "root", "root/link": "-> ../mod", "mod/main.tf": "old",
			manifest: manifestOf("../mod", "link"),
		}},
		{"module behind two links", "../mod/main.tf", "root new", tree{
			"root/main.tf": "root", "root/a": "-> TOP/b/c", "b/c": "-> TOP", "mod/main.tf": "old",
			manifest: manifestOf("a/mod"),
		}},
		{"edited file is a link", "main.tf", "new new", tree{
			"root/main.tf": "-> ../mod/main.tf", "mod/main.tf": "old", manifest: manifestOf("../mod"),
		}},
		{"edited file is the target of links", "a/main.tf", "new new new", tree{
			"root/main.tf": "-> TOP/b/main.tf", "root/a/main.tf": "old", "b/main.tf": "-> ../root/a/main.tf",
			manifest: manifestOf("a", "../b"),
		}},
		{"module by absolute path", "../mod/main.tf", "root new", tree{
			"root/main.tf": "root", "mod/main.tf": "old", manifest: manifestOf("TOP/mod"),
		}},
		{"downloaded module", ".terraform/modules/m/main.tf", "root new", tree{
			"root/main.tf": "root", "root/.terraform/modules/m/main.tf": "old",
			manifest: manifestOf(".terraform/modules/m"),
		}},
		{"data directory behind a link", ".terraform/modules/m/main.tf", "root new", tree{
			"root/main.tf": "root", "root/.terraform": "-> TOP/data", "data/modules/m/main.tf": "old",
			"data/modules/modules.json": manifestOf(".terraform/modules/m"),
		}},
		{"new file behind a link", "link/main.tf", "root new", tree{
			"root/main.tf": "root", "root/link": "-> ../mod", "mod/other.tf": "", manifest: manifestOf("../mod"),
		}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			overlay := terraform.Overlay{Files: map[string][]byte{tt.edited: []byte("new")}}
			c, err := mirrorOf(t, tt.files.plant(t), overlay)
			if got := seen(c); err != nil || got != tt.want {
				t.Errorf("the engine sees %q, %v; want %q", got, err, tt.want)
			}
		})
	}
}

func TestAnEditThatAMirrorCannotShowIsAnError(t *testing.T) {
	top := tree{
		"root/a.tf": "", "root/b.tf": "-> a.tf", "mod/main.tf": "", "mod/path.tf": "locals { at = path.module }",
		manifest: manifestOf("TOP/mod"),
	}.plant(t)
	for name, files := range map[string]map[string][]byte{
		"two contents for one file": {"a.tf": []byte("one"), "b.tf": []byte("two")},
		"a module that cannot move": {"../mod/main.tf": []byte("new")},
	} {
		if _, err := mirrorOf(t, top, terraform.Overlay{Files: files}); !errors.Is(err, terraform.ErrOverlayHidden) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	same := map[string][]byte{"a.tf": []byte("one"), "b.tf": []byte("one")}
	if _, err := mirrorOf(t, top, terraform.Overlay{Files: same}); err != nil {
		t.Errorf("one content under two names, beside an unchanged module: %v", err)
	}
}

func TestAMirrorWithItsOwnStateCannotReachTheRealOne(t *testing.T) {
	top := tree{
		"root/main.tf": "-> ../common.tf", "common.tf": "terraform {\n  backend \"pg\" {}\n}\n",
		"root/terraform.tfstate": "-> ../real.tfstate", "real.tfstate": "{}",
		"root/.terraform": "-> ../data", "data/terraform.tfstate": "{}", "data/environment": "default",
	}.plant(t)
	c, err := mirrorOf(t, top, terraform.Overlay{State: &tfstate.State{}})
	if got := seen(c); err != nil || strings.Contains(got, "backend") || !strings.Contains(got, "terraform") {
		t.Fatalf("the engine sees %q, %v", got, err)
	}
	dataDir := c.env.Get("TF_DATA_DIR")
	for path, want := range map[string]bool{
		c.chdir + "/terraform.tfstate": false, dataDir + "/terraform.tfstate": false, dataDir + "/environment": true,
	} {
		if _, err := os.Lstat(path); (err == nil) != want {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestAMirrorShowsAnEditInAHardLink(t *testing.T) {
	top := tree{"root/main.tf": "old", "mod/other.tf": "", manifest: manifestOf("../mod")}.plant(t)
	if err := os.Link(top+"/root/main.tf", top+"/mod/main.tf"); err != nil {
		t.Fatal(err)
	}
	c, err := mirrorOf(t, top, terraform.Overlay{Files: map[string][]byte{"main.tf": []byte("new")}})
	if got := seen(c); err != nil || got != "new new" {
		t.Errorf("the engine sees %q, %v", got, err)
	}
}
