package runner

import (
	"os"
	"path/filepath"

	"tfrepair/internal/terraform"
)

// Up to these sizes, a plan needs little memory, so it can safely use a few times as much.
const (
	smallState     = 16 << 20
	smallProviders = 200 << 20 // the total of all installed providers; the AWS provider alone is much larger
)

// gcEnv raises GOGC for a command that spends much of its time in garbage collection.
func (r *Root) gcEnv() terraform.Env {
	if r.Env.Get("GOGC") != "" {
		return nil
	}
	return terraform.Env{"GOGC=300"}
}

// planGCEnv is gcEnv for a plan that is known to be small. Other plans keep the default, because they might run
// out of memory. The size of a remote state is known only after it has been pulled.
func (r *Root) planGCEnv() terraform.Env {
	size := r.pulledSize.Load()
	if file, err := os.Stat(r.Backend().StateFile); err == nil {
		size = file.Size()
	}
	if size == 0 || size > smallState {
		return nil
	}
	if installed := r.providersSize(); installed == 0 || installed > smallProviders {
		return nil
	}
	return r.gcEnv()
}

// providersSize adds up the sizes of the installed packages, which are in HOST/NAMESPACE/TYPE/VERSION/PLATFORM.
func (r *Root) providersSize() (size int64) {
	files, _ := filepath.Glob(filepath.Join(r.dataDir, "providers", "*", "*", "*", "*", "*", "*"))
	for _, name := range files {
		if file, err := os.Stat(name); err == nil {
			size += file.Size()
		}
	}
	return size
}
