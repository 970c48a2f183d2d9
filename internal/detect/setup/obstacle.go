package setup

import (
	"fmt"
	"path/filepath"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/disk"
	"tfrepair/internal/fix"
)

// An obstacle is why the system does not start a provider's file.
type obstacle struct {
	subject, problem string
	advise           func(pass *detect.Pass, files []string) string
}

var (
	lacksExecuteBit = &obstacle{"executable", "lacks the permission to be executed", adviseChmod}
	forbidden       = &obstacle{"noexec", "may not be executed where it is", func(*detect.Pass, []string) string {
		return "The file's permissions allow execution. So its file system is mounted with noexec, a security policy " +
			"forbids it, or another user owns the file. Set TF_DATA_DIR and TF_PLUGIN_CACHE_DIR to a directory where " +
			"you may run programs, and run init."
	}}
	foreign = &obstacle{"platform", "is not a program for this machine", func(pass *detect.Pass, _ []string) string {
		return fmt.Sprintf("The file was built for another platform, or is damaged. %s If init installs the same "+
			"file, the package for %s is wrong in the mirror, the plugin cache or the release.",
			installAgain(pass), pass.Platform)
	}}
	lacksLoader = &obstacle{"loader", "needs a loader that this system lacks", func(*detect.Pass, []string) string {
		return "The file exists, but its interpreter or its C library is missing. For example, a program for glibc " +
			"cannot run on Alpine. Install that library, or use another image or a static build of the provider."
	}}
	silent = &obstacle{"handshake", "starts and does not answer", adviseOnSilence}
)

// linkedCopy returns where a file really is if that is outside the data directory, and otherwise "".
func linkedCopy(pass *detect.Pass, file string) string {
	target, err := filepath.EvalSymlinks(disk.Resolve(pass.Dir, file))
	data, _ := filepath.EvalSymlinks(pass.DataDir)
	if err != nil || strings.HasPrefix(target, data+string(filepath.Separator)) {
		return ""
	}
	return target
}

func adviseChmod(pass *detect.Pass, files []string) string {
	advice := fmt.Sprintf("Run `%s`. A plain init does not change the file.",
		fix.Shell(append([]string{"chmod", "+x"}, files...)...))
	for _, file := range files {
		if target := linkedCopy(pass, file); target != "" {
			return fmt.Sprintf("%s That command follows a link, and so changes %s, which other roots may share.",
				advice, target)
		}
	}
	return advice + " An archive or a CI artifact drops this permission: pack .terraform with tar, " +
		"or run init in each job."
}

// maxSocketDir is the longest TMPDIR in which a provider can create its socket.
// Every system limits the length of a socket's path.
const maxSocketDir = 86

func adviseOnSilence(pass *detect.Pass, files []string) string {
	advice := fmt.Sprintf("Run `%s` to see the provider's error. A working provider only says that it is a plugin. "+
		"If it says that, the machine may lack memory, or a security program may stop the provider. TF_LOG=debug "+
		"shows how the process ended.",
		fix.Shell(disk.Resolve(pass.Dir, files[0])))
	if tmp := pass.Env.Get("TMPDIR"); len(tmp) > maxSocketDir || tmp != "" && !disk.Exists(tmp) {
		return "A provider creates a socket in TMPDIR, which does not exist or has too long a path. " +
			"Set TMPDIR to /tmp. " +
			"If that does not help: " + advice
	}
	return advice
}

func installAgain(pass *detect.Pass) string {
	return fmt.Sprintf("Delete %s and run `%s init`.",
		relativeTo(pass.Dir, filepath.Join(pass.DataDir, "providers")), pass.Engine.Command())
}
