package reference

import (
	"cmp"
	"path/filepath"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/disk"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfstate"
)

// A source is the state that a terraform_remote_state reads.
type source struct{ backend, workspace, place string }

// sourceOf reports false if the data source's settings are not known.
func sourceOf(reader *terraform.Snapshot, data addrs.Address) (source, bool) {
	settings := reader.Configured(data).Settings
	s := source{backend: settings.Get("backend").Text(), workspace: cmp.Or(settings.Get("workspace").Text(), "default")}
	s.place = reader.PlaceOf(s.backend, settings.Get("config"), s.workspace)
	// Unknown credentials do not matter, and a location with an unknown part matches no other location.
	return s, s.backend != "" && !settings.Get("config").IsUnknown() && !settings.Get("workspace").HasUnknown() &&
		!settings.Get("config", "path").HasUnknown()
}

func (s source) is(place string) bool {
	return s.place == place || s.backend == "local" && disk.SameFile(s.place, place)
}

// A producer is the root whose state another root reads.
type producer struct {
	*terraform.Snapshot
	name string
	// root is the name that a step uses for the root. It is fix.OwnRoot if this run cannot write to the root.
	root fix.Root
	// stateRead is set if the snapshot has its state.
	stateRead bool
	// outside is set if the root is not part of the run, so that its variables are not known.
	outside bool
}

func (p *producer) String() string { return "the root " + p.name }

// producerOf looks among the scanned roots, then among the neighbours, and last beside a local state file.
func producerOf(pass *detect.Pass, data addrs.Address) *producer {
	read, known := sourceOf(pass.Snapshot, data)
	if !known {
		return nil
	}
	for _, other := range pass.Others {
		if other.Files != nil && read.is(other.Files.Place()) {
			return &producer{Snapshot: other.Files, name: other.Name, root: fix.Root(other.Name), stateRead: true}
		}
	}
	neighbours, _ := pass.Neighbours() // the finding then names the state, and no root
	for _, n := range neighbours.Roots {
		if read.is(n.Place()) {
			return outsider(pass, n, read)
		}
	}
	for _, n := range neighbours.Roots {
		if n.Dir != pass.Dir && mayKeep(n, read) {
			p := &producer{Snapshot: n.Snapshot, name: n.Name}
			if read.workspace != "default" {
				p.name += " (workspace " + read.workspace + ")"
			}
			return p
		}
	}
	return besideStateFile(pass, read)
}

// mayKeep reports whether a root has the state in another workspace, or would have it after init.
func mayKeep(n detect.Neighbour, read source) bool {
	settings := append(tfconfig.BackendSettings(n.Dir, n.Engine.IsOpenTofu(), nil), n.Backend.Settings)
	return slices.ContainsFunc(settings, func(s attr.Value) bool {
		return (s.Len() > 0 || read.backend == "local") && read.is(n.PlaceOf(read.backend, s, read.workspace))
	})
}

func besideStateFile(pass *detect.Pass, read source) *producer {
	root := pass.Root
	root.Dir, root.Workspace, root.TerragruntUnit = filepath.Dir(read.place), "default", ""
	root.DataDir = filepath.Join(root.Dir, ".terraform")
	if read.backend != "local" || len(tfconfig.Files(root.Dir, true)) == 0 {
		return nil
	}
	files, err := terraform.Load(root, nil)
	if err != nil || !read.is(files.Place()) || root.Dir == pass.Dir {
		return nil
	}
	return outsider(pass, detect.Neighbour{Snapshot: files, Name: pathFrom(pass.Dir, root.Dir)}, read)
}

// outsider describes a root that is not part of the run. A step can name that root
// by its path, unless its plan needs a root block or Terragrunt.
func outsider(pass *detect.Pass, n detect.Neighbour, read source) *producer {
	p := &producer{Snapshot: n.Snapshot, name: n.Name, outside: true}
	path := pathFrom(pass.Dir, n.Dir)
	if !n.Described && tfconfig.IsLocalSource(path) && !disk.Exists(filepath.Join(n.Dir, "terragrunt.hcl")) {
		p.root = fix.Root(path)
	}
	if read.backend == "local" {
		if state, err := tfstate.ReadFile(read.place); err == nil {
			p.Snapshot, p.stateRead = n.WithState(state, nil), true
		}
	}
	return p
}

// pathFrom spells a directory as a module's local source is spelled.
func pathFrom(base, dir string) string {
	relative, err := filepath.Rel(base, dir)
	switch path := filepath.ToSlash(relative); {
	case err != nil:
		return dir
	case path == "..":
		return "../"
	case tfconfig.IsLocalSource(path):
		return path
	default:
		return "./" + path
	}
}
