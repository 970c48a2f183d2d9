package setup

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/disk"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/words"
)

var notStarted = regexp.MustCompile(
	`fork/exec (.+?): (permission denied|operation not permitted|exec format error|bad CPU type|no such file)`)

func isNotStarted(d tfdiags.Diagnostic) bool {
	return d.Mentions("failed to instantiate provider") && notStarted.MatchString(d.Text())
}

// An obstacle is why the system does not start a provider's file.
type obstacle struct {
	subject, problem string
	advise           func(pass *detect.Pass, files []string) string
}

var (
	lacksExecuteBit = &obstacle{"executable", "lacks the permission to be executed", adviseChmod}
	forbidden       = &obstacle{"noexec", "may not be executed where it is", func(*detect.Pass, []string) string {
		return "The file's own permissions allow it. So its file system is mounted with noexec, a security policy " +
			"forbids it, or another user owns it. Set TF_DATA_DIR and TF_PLUGIN_CACHE_DIR to a place where you may " +
			"run programs, and run init."
	}}
	foreign = &obstacle{"platform", "is not a program for this machine", func(pass *detect.Pass, _ []string) string {
		return fmt.Sprintf("It was built for another platform, or is damaged. %s If that brings the same file, "+
			"the package for %s is wrong in the mirror, the plugin cache or the release.",
			installAgain(pass), pass.Platform)
	}}
	lacksLoader = &obstacle{"loader", "needs a loader that this system lacks", func(*detect.Pass, []string) string {
		return "The file exists, so what is missing is its interpreter or its C library, as when a program for " +
			"glibc runs on Alpine. Install that library, or use another image or a static build of the provider."
	}}
)

// unexecutableProviders gives one finding for each obstacle, however many providers meet it.
func unexecutableProviders(pass *detect.Pass) []detect.Finding {
	obstacles := map[string]*obstacle{}
	var files []string
	for _, d := range pass.Plan.Diagnostics.Errors().Where(isNotStarted) {
		for _, match := range notStarted.FindAllStringSubmatch(d.Text(), -1) {
			file := relativeTo(pass.Dir, match[1])
			files, obstacles[file] = append(files, file), obstacleOf(disk.Resolve(pass.Dir, file), match[2])
		}
	}
	if len(files) == 0 {
		return nil
	}
	// Most engines stop at the first provider, and what befell one has usually befallen all.
	installed, _ := filepath.Glob(filepath.Join(pass.DataDir, "providers/*/*/*/*",
		pass.Platform, "terraform-provider-*"))
	for _, path := range installed {
		if file := relativeTo(pass.Dir, path); obstacles[file] == nil && !isExecutable(path) {
			files, obstacles[file] = append(files, file), lacksExecuteBit
		}
	}
	files = lists.Where(slices.Compact(slices.Sorted(slices.Values(files))), func(file string) bool {
		return obstacles[file] != nil
	})
	groups := lists.GroupBy(files, func(file string) *obstacle { return obstacles[file] })
	return lists.Map(groups, func(files []string) detect.Finding {
		met := obstacles[files[0]]
		names := words.Few(lists.Map(files, filepath.Base), 3)
		return detect.Finding{
			Subject: "provider-" + met.subject, Severity: detect.Error, Title: "Provider cannot be executed",
			Summary:  fmt.Sprintf("the provider %s %s, so Terraform cannot plan", names, met.problem),
			Evidence: detect.Listed(files, func(file string) string { return describeFile(pass.Dir, file) }),
			Advice:   met.advise(pass, files),
			Explains: func(d tfdiags.Diagnostic) bool {
				return isNotStarted(d) && slices.ContainsFunc(files, func(f string) bool { return d.Mentions(f) })
			},
		}
	})
}

// obstacleOf returns nil if the file is not there to be judged.
func obstacleOf(path, systemError string) *obstacle {
	switch {
	case !disk.Exists(path):
		return nil
	case !isExecutable(path):
		return lacksExecuteBit
	case systemError == "no such file":
		return lacksLoader
	case systemError == "exec format error", systemError == "bad CPU type":
		return foreign
	}
	return forbidden
}

func isExecutable(path string) bool {
	info, err := os.Stat(path)
	return err != nil || info.Mode()&0o111 != 0
}

func relativeTo(dir, path string) string {
	if name, err := filepath.Rel(dir, disk.Resolve(dir, path)); err == nil && filepath.IsLocal(name) {
		return name
	}
	return path
}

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
	advice := fmt.Sprintf("Run `%s`. A plain init leaves the file as it is.",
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

func installAgain(pass *detect.Pass) string {
	return fmt.Sprintf("Delete %s and run `%s init`.",
		relativeTo(pass.Dir, filepath.Join(pass.DataDir, "providers")), pass.Engine.Command())
}

// formats gives the first bytes of a program for each system.
var formats = map[string]string{
	"\x7fELF": "Linux", "\xcf\xfa\xed\xfe": "macOS", "\xca\xfe\xba\xbe": "macOS", "MZ": "Windows",
}

func describeFile(dir, file string) string {
	opened, err := os.Open(disk.Resolve(dir, file))
	if err != nil {
		return err.Error()
	}
	defer opened.Close()
	info, err := opened.Stat()
	if err != nil {
		return err.Error()
	}
	text := fmt.Sprintf("%s has the mode %s and %s", file, info.Mode(), words.Count(int(info.Size()), "byte"))
	start, _ := io.ReadAll(io.LimitReader(opened, 4)) // without them, the format is left unsaid
	for magic, system := range formats {
		if bytes.HasPrefix(start, []byte(magic)) {
			return text + ", and is a program for " + system
		}
	}
	return text
}
