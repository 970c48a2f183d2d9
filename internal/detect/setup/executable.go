package setup

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/disk"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/words"
)

var (
	notStarted = regexp.MustCompile(
		`fork/exec (.+?): (permission denied|operation not permitted|exec format error|bad CPU type|no such file)`)
	noGreeting = regexp.MustCompile(`failed to instantiate provider "([^"]+)"[a-z ]*: ` +
		`(?:Unrecognized remote plugin message|timeout while waiting for plugin to start)`)
)

// failedStarts returns the obstacle for each provider file that an error names.
func failedStarts(pass *detect.Pass, d tfdiags.Diagnostic) map[string]*obstacle {
	obstacles := map[string]*obstacle{}
	if !d.Mentions("failed to instantiate provider") {
		return obstacles
	}
	for _, match := range notStarted.FindAllStringSubmatch(d.Text(), -1) {
		if path := disk.Resolve(pass.Dir, match[1]); disk.Exists(path) {
			obstacles[relativeTo(pass.Dir, path)] = obstacleOf(path, match[2])
		}
	}
	for _, match := range noGreeting.FindAllStringSubmatch(d.Text(), -1) {
		for _, path := range installedFiles(pass) {
			if strings.Contains(filepath.ToSlash(path), "/providers/"+match[1]+"/") {
				obstacles[relativeTo(pass.Dir, path)] = silent
			}
		}
	}
	return obstacles
}

// installedFiles lists the programs of the providers at their locked versions.
func installedFiles(pass *detect.Pass) []string {
	var files []string
	for _, s := range pass.Selections() {
		dir := filepath.Join(pass.DataDir, "providers", s.Source.String(), s.Locked, pass.Platform)
		entries, _ := os.ReadDir(dir) // without it, the provider is not installed
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), "terraform-provider-"+s.Source.Type) {
				files = append(files, filepath.Join(dir, entry.Name()))
				break // the engine takes the first
			}
		}
	}
	return files
}

// unexecutableProviders gives one finding for each obstacle, however many providers have it.
func unexecutableProviders(pass *detect.Pass) []detect.Finding {
	obstacles := map[string]*obstacle{}
	for _, d := range pass.Plan.Diagnostics.Errors() {
		maps.Copy(obstacles, failedStarts(pass, d))
	}
	if len(obstacles) == 0 {
		return nil
	}
	// Most engines stop at the first provider that fails, and the other providers usually have the same problem.
	for _, path := range installedFiles(pass) {
		if !isExecutable(path) {
			obstacles[relativeTo(pass.Dir, path)] = lacksExecuteBit
		}
	}
	files := slices.Sorted(maps.Keys(obstacles))
	groups := lists.GroupBy(files, func(file string) *obstacle { return obstacles[file] })
	return lists.Map(groups, func(files []string) detect.Finding {
		cause := obstacles[files[0]]
		names := words.Few(lists.Map(files, filepath.Base), 3)
		return detect.Finding{
			Subject: "provider-" + cause.subject, Severity: detect.Error, Title: "Provider cannot be executed",
			Summary:  fmt.Sprintf("the provider %s %s, so Terraform cannot plan", names, cause.problem),
			Evidence: detect.Listed(files, func(file string) string { return describeFile(pass.Dir, file) }),
			Advice:   cause.advise(pass, files),
			Explains: func(d tfdiags.Diagnostic) bool {
				return slices.Contains(slices.Collect(maps.Values(failedStarts(pass, d))), cause)
			},
		}
	})
}

func obstacleOf(path, systemError string) *obstacle {
	switch {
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
	return err != nil || runtime.GOOS == "windows" || info.Mode()&0o111 != 0
}

func relativeTo(dir, path string) string {
	if name, err := filepath.Rel(dir, disk.Resolve(dir, path)); err == nil && filepath.IsLocal(name) {
		return name
	}
	return path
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
	start, _ := io.ReadAll(io.LimitReader(opened, 4)) // if the read fails, the format is not named
	for magic, system := range formats {
		if bytes.HasPrefix(start, []byte(magic)) {
			return text + ", and is a program for " + system
		}
	}
	return text
}
