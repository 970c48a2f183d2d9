package cliconfig

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/hashicorp/hcl"
)

// Credentials returns the tokens by host name, and the program and arguments of the credentials helper. The file that
// `terraform login` writes is read last, so it has precedence.
func (r Run) Credentials() (tokens map[string]string, helper []string, err error) {
	tokens = map[string]string{}
	for _, file := range r.files() {
		source, err := os.ReadFile(file)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, nil, fmt.Errorf("%w: %w", ErrUnreadable, err)
		}
		var blocks struct {
			Credentials map[string]map[string]any           `hcl:"credentials"`
			Helpers     map[string]*struct{ Args []string } `hcl:"credentials_helper"`
		}
		if hcl.Unmarshal(source, &blocks) != nil { // its error may quote a token
			return nil, nil, ErrUnreadable.About(file, "%s is not a valid CLI configuration", file)
		}
		for host, block := range blocks.Credentials {
			tokens[host], _ = block["token"].(string)
		}
		for name, block := range blocks.Helpers {
			if program := r.helperProgram(name); program != "" {
				helper = append([]string{program}, block.Args...)
			}
		}
	}
	return tokens, helper, nil
}

// helperProgram searches the same directories as the engine. Like the engine, it ignores a helper that is not
// installed.
func (r Run) helperProgram(name string) string {
	plugins, name := filepath.Join(r.ownDir(), "plugins"), "terraform-credentials-"+name
	for _, dir := range []string{plugins, filepath.Join(plugins, runtime.GOOS+"_"+runtime.GOARCH)} {
		entries, _ := os.ReadDir(dir)
		for _, entry := range slices.Backward(entries) { // a later name has a later version
			if base, _, _ := strings.Cut(strings.TrimSuffix(entry.Name(), ".exe"), "_v"); base == name {
				return filepath.Join(dir, entry.Name())
			}
		}
	}
	return ""
}
